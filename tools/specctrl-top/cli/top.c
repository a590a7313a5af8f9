// SPDX-License-Identifier: GPL-2.0-only
/* No subcommand: the screen, a stream of reports, or one over a command's life. */
#include <unistd.h>

#include "cli/child.h"
#include "cli/output.h"
#include "cli/watch.h"
#include "view/screen/screen.h"

static struct report *next_report(struct watch *watch, const struct options *options)
{
	struct interval interval;

	watch_sample(watch, &interval);
	return report_new(&interval, &options->scope);
}

static void run_screen(struct watch *watch, const struct options *options, struct screen *screen)
{
	for (long shown = 0; !options->count || shown < options->count;) {
		enum wake wake = watch_wait(watch, STDIN_FILENO);

		if (wake == WAKE_SIGNAL ||
		    (wake == WAKE_INPUT && screen_read_keys(screen) == SCREEN_QUIT))
			break;
		if (wake == WAKE_DUE) {
			screen_show(screen, next_report(watch, options));
			shown++;
		}
	}
	screen_close(screen);
}

/* A signal ends the interval early, and that one is the last. */
static void run_batch(struct watch *watch, const struct options *options, struct output *output)
{
	bool more;

	do {
		struct report *report;

		more = watch_wait(watch, -1) == WAKE_DUE;
		report = next_report(watch, options);
		more &= output_report(output, report);
		report_free(report);
	} while (more && output->reports != options->count);
}

/* Sampled at each interval all the same, so that a setting that changes on the way is followed. */
static int run_program(struct watch *watch, const struct options *options, struct output *output)
{
	static const int heard[] = { SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP };
	struct interval whole = {};
	struct report *report;
	sigset_t signals;
	int status = -1;
	pid_t child;

	sigemptyset(&signals);
	for_each_entry(signal, heard)
		sigaddset(&signals, *signal);
	watch_catch(watch, &signals);
	child = child_start(options->program, &watch->callers_cpus, -1);

	while (status < 0) {
		struct interval latest;

		if (watch_wait(watch, -1) == WAKE_SIGNAL) {
			/* What the terminal sends, it has sent to the child too. */
			if (watch->signal != SIGCHLD && watch->signal_from_kill)
				kill(child, watch->signal);
			status = child_poll(child);
			if (status < 0)
				continue;
		}
		watch_sample(watch, &latest);
		if (whole.cpus)
			interval_extend_back(&latest, &whole);
		interval_free(&whole);
		whole = latest;
	}

	report = report_new(&whole, &options->scope);
	output_report(output, report);
	report_free(report);
	return status;
}

static bool wants_screen(const struct options *options)
{
	const struct layout *layout = &options->layout;

	return options->format == FORMAT_ANY && !options->output && !layout->show &&
	       !layout->hide && !layout->summary_only && !layout->quiet && isatty(STDOUT_FILENO) &&
	       isatty(STDIN_FILENO);
}

int top_run(const struct options *options)
{
	struct screen *screen;
	struct output output;
	struct watch watch;
	int status = 0;

	watch_start(&watch, options);
	output_open(&output, options, options->program ? stderr : stdout);
	if (options->program) {
		status = run_program(&watch, options, &output);
	} else {
		watch_catch_stops(&watch);
		screen = wants_screen(options) ? screen_open() : NULL;
		if (screen)
			run_screen(&watch, options, screen);
		else
			run_batch(&watch, options, &output);
	}
	watch_stop(&watch);
	return status;
}
