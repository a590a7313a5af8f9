/* SPDX-License-Identifier: GPL-2.0-only */
/* Everything that keeps one CPU out of the idle states that clear IBRS. */
#ifndef ADVISE_CAUSES_H
#define ADVISE_CAUSES_H

#include "advise/report.h"

enum cause {
	CAUSE_IDLE_POLL,
	CAUSE_MAX_CSTATE,
	CAUSE_NO_DRIVER,
	CAUSE_NO_CLEARING_STATE,
	CAUSE_STATE_DISABLED,
	CAUSE_DMA_LATENCY,
	CAUSE_RESUME_LATENCY,
	CAUSE_SHORT_SLEEPS,
	CAUSE_POLL_STATE,
	NR_CAUSES
};

/* CPUs with equal obstacles need the same fixes, and make one finding. */
struct obstacles {
	enum answer can_clear;
	unsigned int causes;

	/* The first state that clears IBRS, or that would if the kernel had it. */
	bool target_exists;
	int target;
	long target_latency_us;

	int deepest;		/* the state that it takes for a long sleep */
	long resume_latency_us; /* LATENCY_ANY unless it is a cause */
	bool covered;		/* by ibrs_off.ko */
};

static inline bool has_cause(const struct obstacles *obstacles, enum cause cause)
{
	return obstacles->causes & BIT(cause);
}

struct obstacles obstacles_of(const struct account *interval, int cpu);
bool obstacles_equal(const struct obstacles *a, const struct obstacles *b);

void add_causes(struct report *report, struct finding *finding, const struct obstacles *obstacles);

/* Whether the boot parameter cuts the first clearing state out of intel_idle's table. */
bool max_cstate_bars(const struct machine *machine);

const char *target_name(const struct machine *machine, const struct obstacles *obstacles);

#endif
