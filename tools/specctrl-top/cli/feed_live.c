// SPDX-License-Identifier: GPL-2.0-only
/* The intervals of this machine. */
#include "cli/child.h"
#include "cli/feed.h"

/* Returns false if the command has ended. */
static bool wait_beside_child(struct live_feed *live)
{
	struct watch *watch = live->watch;

	while (watch_wait(watch, -1) == WAKE_SIGNAL) {
		live->status = watch_tend_child(watch, live->child);
		if (live->status >= 0)
			return false;
	}
	return true;
}

/*
 * A signal ends the interval early, and that one is the last. A command is sampled at each
 * interval all the same, so that a setting that changes on the way is followed.
 */
static bool next(struct feed *feed, struct interval *interval)
{
	struct live_feed *live = (struct live_feed *)feed;
	struct watch *watch = live->watch;
	bool more = live->child ? wait_beside_child(live) : watch_wait(watch, -1) == WAKE_DUE;

	watch_sample(watch, interval);
	if (live->recorder && !recorder_add(live->recorder, watch->sample) && !live->child)
		more = false;
	if (!more)
		feed->left = -1;
	return true;
}

void live_feed_start(struct live_feed *live, struct watch *watch, const struct options *options,
		     struct recorder *recorder)
{
	*live = (struct live_feed){ { next, options->count }, watch, recorder };
	if (!options->program) {
		watch_catch_stops(watch);
		return;
	}

	watch_catch_for_child(watch);
	live->child = child_start(options->program, &watch->callers_cpus, -1);
}
