/* SPDX-License-Identifier: GPL-2.0-only */
/* The range of a recording that --from and --to choose. */
#ifndef RUN_TIME_RANGE_H
#define RUN_TIME_RANGE_H

#include "record/recording.h"
#include "run/options.h"

/* The times are offsets in the recording, and infinite where it is open. */
struct time_range {
	double from_ns, to_ns;
	double from_slack_ns, to_slack_ns; /* A time that we printed may be this far off. */
};

/* Whether the times can only be found by looking ahead, which a pipe does not allow. */
bool time_range_needs_rewind(const struct options *options);

/* Fails with the choices if the times fit the recording more than once, or are swapped. */
struct time_range time_range_choose(struct recording *recording, const struct options *options);

/* Fails, saying what @recording does cover. */
__noreturn void time_range_reject_empty(const char *path, uint64_t start_wall_ns, double length_ns);

/* An interval is in the range if its middle is, or if more of it is than the slack explains. */
static inline bool time_range_begins_after(const struct time_range *range, double from_ns,
					   double to_ns)
{
	return (from_ns + to_ns) / 2 < range->from_ns &&
	       to_ns <= range->from_ns + range->from_slack_ns;
}

static inline bool time_range_ends_before(const struct time_range *range, double from_ns,
					  double to_ns)
{
	return (from_ns + to_ns) / 2 >= range->to_ns &&
	       from_ns >= range->to_ns - range->to_slack_ns;
}

#endif
