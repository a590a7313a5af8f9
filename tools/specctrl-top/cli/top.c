// SPDX-License-Identifier: GPL-2.0-only
/* No subcommand: the screen, a stream of reports, or one over a command's life. */
#include "cli/player.h"

int top_run(const struct options *options)
{
	struct live_feed live = {};
	struct output output;
	struct watch watch;

	watch_start(&watch, options);
	if (!play_live(&watch, options)) {
		output_open(&output, options, options->program ? stderr : stdout);
		live_feed_start(&live, &watch, options, NULL);
		feed_print(&live.feed, &options->scope, options->program, &output);
	}
	watch_stop(&watch);
	return live.status;
}
