/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Choosing the few threads and interrupts whose placement is worth reading: those that mattered
 * most in the last interval, and those that have since the start, for a report on all of the run.
 */
#ifndef PROBE_LIVE_SURVEY_H
#define PROBE_LIVE_SURVEY_H

#include "model/sample.h"
#include "probe/root.h"

struct surveyed {
	struct placement placement;
	double ns; /* for which it has mattered */
	bool is_recent, was_throttled;
};

/* It starts out zeroed. */
struct survey {
	struct surveyed *list;
	size_t count;
	int irqbalance;
	uint64_t irqbalance_due_ns;
};

/* Gives the workload of @sample its placements. */
void survey_take(struct survey *survey, struct root *root, struct sample *sample);
void survey_free(struct survey *survey);

#endif
