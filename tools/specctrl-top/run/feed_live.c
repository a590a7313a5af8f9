// SPDX-License-Identifier: GPL-2.0-only
/* Feeds the intervals of this machine. */
#include <unistd.h>

#include "lib/fail.h"
#include "run/feed.h"

/* Returns false if the command has ended. */
static bool wait_beside_child(struct live_feed *live)
{
	struct sampling_loop *sampling = live->sampling;

	while (sampling_wait(sampling, -1) == WAKE_SIGNAL) {
		live->status = sampling_tend_child(sampling, &sampling->command);
		if (live->status >= 0) {
			/* The status is the command's, even if our report cannot be written. */
			fail_with(live->status);
			if (sampling->was_signalled)
				stream_stop_waiting();
			return false;
		}
	}
	return true;
}

/*
 * A signal ends the interval early, and that one is the last. A command is sampled at each
 * interval all the same, so that a setting that changes on the way is followed.
 */
static bool next(struct feed *feed, struct account *account)
{
	struct live_feed *live = (struct live_feed *)feed;
	struct sampling_loop *sampling = live->sampling;
	bool more = live->child ? wait_beside_child(live) : sampling_wait(sampling, -1) == WAKE_DUE;

	sampling_sample(sampling, account);
	if (live->recorder &&
	    !(recorder_add(live->recorder, sampling->sample) && recorder_publish(live->recorder)) &&
	    !live->child)
		more = false;
	if (!more)
		feed->left = -1;
	return true;
}

struct recording_header recording_header_for(const struct options *options)
{
	return (struct recording_header){
		.version = VERSION,
		.interval_ns = options->interval_ns,
		.cpus = options->scope.cpus,
		.threshold = options->scope.threshold,
		.stall_ns = (uint64_t)options->scope.stall_ns,
		.command = options->program,
		.compact = options->compact,
	};
}

void live_feed_start(struct live_feed *live, struct sampling_loop *sampling,
		     const struct options *options, struct recorder *recorder)
{
	*live = (struct live_feed){ { next, options->count }, sampling, recorder };
	if (!options->program) {
		sampling_catch_stops(sampling);
		return;
	}

	sampling_catch_for_child(sampling);
	child_release(&sampling->command);
	live->child = sampling->command.pid;
}

void live_feed_keep_summary(struct live_feed *live, const struct scope *scope)
{
	if (isatty(STDERR_FILENO))
		live->feed.whole = whole_run_new(scope, live->sampling->sample, 0);
}

void live_feed_end_summary(struct live_feed *live, bool print)
{
	static const struct options as_text;
	struct report *report;
	struct output output;

	if (!live->feed.whole)
		return;
	report = whole_run_report(live->feed.whole, true);
	if (print) {
		output_open(&output, &as_text, stderr);
		fputc('\n', output.file);
		output_explain(&output, report);
	}
	report_free(report);
}
