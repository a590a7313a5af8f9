// SPDX-License-Identifier: GPL-2.0-only
/* record writes this machine's samples to a file, and prints the usual reports if asked to. */
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "run/feed.h"

static const char *new_recording;

/* A mistyped command would leave a file that is of no use, and is in the way of the next try. */
static void remove_new_recording(void)
{
	if (new_recording)
		unlink(new_recording);
}

static bool wants_reports(const struct options *options)
{
	const struct layout *layout = &options->layout;

	return options->format != FORMAT_ANY || layout->show || layout->hide ||
	       layout->summary_only || layout->quiet;
}

static void check_usage(const struct options *options)
{
	if (!options->output)
		fail(EX_USAGE, "record needs -o FILE");
	if (text_is(options->output, "-") && (options->program || wants_reports(options)))
		fail(EX_USAGE, "-o - leaves no room for %s; record to a file",
		     options->program ? "the command's output" : "reports");
}

int record_run(const struct options *options)
{
	const struct recording_header header = recording_header_for(options);
	struct recorder *recorder;
	struct account account;
	struct live_feed live;
	struct output output;
	struct sampling_loop sampling;
	struct stat status;
	bool whole;

	check_usage(options);
	sampling_start(&sampling, options);
	output_open_queued(&output, options, options->program ? stderr : stdout);
	if (!text_is(options->output, "-") && lstat(options->output, &status))
		new_recording = options->output;
	recorder = recorder_open(options->output, options->force, &header);
	if (!recorder_add(recorder, sampling.sample))
		return recorder_close(recorder) ? 0 : EX_OSERR;

	fail_after(remove_new_recording);
	live_feed_start(&live, &sampling, options, recorder);
	fail_after(NULL);
	live_feed_keep_summary(&live, &options->scope);

	if (wants_reports(options) && options->program) {
		struct report *report = feed_report(&live.feed, &options->scope, sampling.sample);

		output_report(&output, report);
		report_free(report);
	} else if (wants_reports(options)) {
		feed_print(&live.feed, &options->scope, &output);
	} else if (!options->program && !options->count && isatty(STDERR_FILENO)) {
		fprintf(stderr, "Recording to %s; Ctrl-C ends it.\n", options->output);
	}

	/* The recording goes on if whoever read the reports has gone. */
	while (feed_next(&live.feed, &account))
		account_free(&account);
	sampling_stop(&sampling);
	whole = recorder_close(recorder);
	output_close_queued(&output);
	live_feed_end_summary(&live, true);
	return whole || options->program ? live.status : EX_OSERR;
}
