// SPDX-License-Identifier: GPL-2.0-only
/* With no subcommand, we show the screen, a stream of reports, or one over a command's life. */
#include "cli/commands.h"
#include "cli/gate.h"
#include "lib/fail.h"
#include "run/player.h"

static void report_on_command(struct live_feed *live, const struct options *options,
			      struct output *output)
{
	struct report *report = feed_report(&live->feed, &options->scope, live->sampling->sample);

	live->status = live->status ?: (int)gate_status(options, report);
	fail_with(live->status);
	output_report(output, report);
	report_free(report);
}

int top_run(const struct options *options)
{
	struct live_feed live = {};
	struct output output;
	struct sampling_loop sampling;

	sampling_start(&sampling, options);
	if (!play_live(&sampling, options)) {
		output_open(&output, options, options->program ? stderr : stdout);
		live_feed_start(&live, &sampling, options, NULL);
		if (options->program) {
			report_on_command(&live, options, &output);
		} else {
			live_feed_keep_summary(&live, &options->scope);
			feed_print(&live.feed, &options->scope, &output);
		}
	}
	sampling_stop(&sampling);
	live_feed_end_summary(&live, sampling.signal == SIGINT);
	return live.status;
}
