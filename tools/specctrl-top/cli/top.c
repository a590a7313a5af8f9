// SPDX-License-Identifier: GPL-2.0-only
/* No subcommand: the screen, a stream of reports, or one over a command's life. */
#include <unistd.h>

#include "cli/feed.h"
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
	struct live_feed live;
	struct output output;
	struct watch watch;

	watch_start(&watch, options);
	output_open(&output, options, options->program ? stderr : stdout);
	live_feed_start(&live, &watch, options, NULL);
	screen = !options->program && wants_screen(options) ? screen_open() : NULL;
	if (screen)
		run_screen(&watch, options, screen);
	else
		feed_print(&live.feed, &options->scope, options->program, &output);
	watch_stop(&watch);
	return live.status;
}
