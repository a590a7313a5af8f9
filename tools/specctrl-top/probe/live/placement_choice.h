/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Choosing the few threads and interrupts whose placement is worth reading: those that mattered
 * most in the last interval, and those that have since the start, for a report on all of the run.
 */
#ifndef PROBE_LIVE_PLACEMENT_CHOICE_H
#define PROBE_LIVE_PLACEMENT_CHOICE_H

#include "model/sample.h"
#include "probe/root.h"

struct chosen_actor {
	struct placement placement;
	double ns;		     /* for which it has mattered */
	bool is_recent, was_counted; /* the second, of its group's members */
};

/* It starts out zeroed. */
struct placement_choice {
	struct chosen_actor *list;
	size_t count;
	int irqbalance;
	uint64_t irqbalance_due_ns;
	struct survey survey;
	uint64_t survey_due_ns;
	uint64_t updated_ns, own_ns; /* the time of the last update, and our CPU time then */
};

/* Gives the workload of @sample its placements. */
void placement_choice_update(struct placement_choice *choice, struct root *root,
			     struct sample *sample);
void placement_choice_free(struct placement_choice *choice);

#endif
