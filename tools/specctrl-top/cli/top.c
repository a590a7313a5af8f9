// SPDX-License-Identifier: GPL-2.0-only
/* With no subcommand, we show the screen, a stream of reports, or one over a command's life. */
#include "cli/commands.h"
#include "run/player.h"

int top_run(const struct options *options)
{
	struct live_feed live = {};
	struct output output;
	struct sampling_loop sampling;

	sampling_start(&sampling, options);
	if (!play_live(&sampling, options)) {
		output_open(&output, options, options->program ? stderr : stdout);
		live_feed_start(&live, &sampling, options, NULL);
		if (!options->program)
			live_feed_keep_summary(&live, &options->scope);
		if (options->format == FORMAT_HTML)
			feed_print_history(&live.feed, &options->scope, sampling.sample, false,
					   &output);
		else
			feed_print(&live.feed, &options->scope, options->program, &output);
	}
	sampling_stop(&sampling);
	live_feed_end_summary(&live, sampling.signal == SIGINT);
	return live.status;
}
