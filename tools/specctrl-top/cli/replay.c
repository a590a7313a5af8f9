// SPDX-License-Identifier: GPL-2.0-only
/* replay shows a recording as the run that made it would have. */
#include "cli/commands.h"
#include "lib/fail.h"
#include "run/player.h"

int replay_run(const struct options *options)
{
	const char *path = options->operands[0];
	struct recorded_feed recorded;
	struct output output;
	bool command;

	recorded_feed_open(&recorded, path, options);
	command = recording_header(recorded.recording)->command;
	if (command && options->count)
		fail(EX_USAGE,
		     "-n cannot be used with the recording of a command, which gives one report");

	if (command || !play_recording(&recorded, options)) {
		output_open(&output, options, stdout);
		if (options->format == FORMAT_HTML)
			feed_print_history(&recorded.feed, &recorded.scope, recorded.sample,
					   !command, &output);
		else
			feed_print(&recorded.feed, &recorded.scope, command, &output);
	}
	recorded_feed_close(&recorded);
	return 0;
}
