/* SPDX-License-Identifier: GPL-2.0-only */
/* The stretch of a recording that --from and --to choose. */
#ifndef RUN_STRETCH_H
#define RUN_STRETCH_H

#include "record/recording.h"
#include "run/options.h"

/* The times are offsets in the recording, and infinite where it is open. */
struct stretch {
	double from_ns, to_ns;
	double from_slack_ns, to_slack_ns; /* A time that we printed may be this far off. */
};

/* Whether the times can only be found by looking ahead, which a pipe does not allow. */
bool stretch_needs_rewind(const struct options *options);

/* Fails with the choices if the times fit the recording more than once, or are swapped. */
struct stretch stretch_choose(struct recording *recording, const struct options *options);

/* Fails, saying what @recording does cover. */
__noreturn void stretch_reject_empty(const char *path, uint64_t start_wall_ns, double length_ns);

/* An interval is in the stretch if its middle is, or if more of it is than the slack explains. */
static inline bool stretch_begins_after(const struct stretch *stretch, double from_ns, double to_ns)
{
	return (from_ns + to_ns) / 2 < stretch->from_ns &&
	       to_ns <= stretch->from_ns + stretch->from_slack_ns;
}

static inline bool stretch_ends_before(const struct stretch *stretch, double from_ns, double to_ns)
{
	return (from_ns + to_ns) / 2 >= stretch->to_ns &&
	       from_ns >= stretch->to_ns - stretch->to_slack_ns;
}

#endif
