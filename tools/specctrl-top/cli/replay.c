// SPDX-License-Identifier: GPL-2.0-only
/* replay shows a recording as the run that made it would have. */
#include "cli/commands.h"
#include "lib/fail.h"
#include "run/player.h"
#include "run/recorded_report.h"

static void print_whole(struct recorded_feed *recorded, bool by_minute, struct output *output)
{
	struct report *report = recorded_feed_report(recorded, by_minute);

	output_report(output, report);
	report_free(report);
}

int replay_run(const struct options *options)
{
	struct recorded_feed recorded;
	struct output output;
	bool command;

	recorded_feed_open(&recorded, options->operands[0], options);
	command = recording_header(recorded.recording)->command;
	if (command && options->count)
		fail(EX_USAGE,
		     "-n cannot be used with the recording of a command, which gives one report");
	if (!command && play_recording(&recorded, options))
		return recorded_feed_close(&recorded) ? 0 : EX_DATAERR;

	output_open(&output, options, stdout);
	output.is_one_piece = true;
	if (options->format == FORMAT_HTML || command)
		print_whole(&recorded, !command, &output);
	else
		feed_print(&recorded.feed, &recorded.scope, &output);
	if (!recorded_feed_close(&recorded))
		return EX_DATAERR;
	output_finish(&output);
	return 0;
}
