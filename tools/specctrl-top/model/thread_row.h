/* SPDX-License-Identifier: GPL-2.0-only */
/* A row of the threads' table, and the figures that are derived from such rows. */
#ifndef MODEL_THREAD_ROW_H
#define MODEL_THREAD_ROW_H

#include "model/actor.h"
#include "model/span.h"

/* Each says what a row's other actor is. */
enum thread_state {
	THREAD_RUNNING,	    /* what the sibling did */
	THREAD_INTERRUPTED, /* the interrupt on its own CPU; this is a part of the running time */
	THREAD_RUNNABLE,    /* what had the CPU */
	THREAD_THROTTLED,   /* the budget that ran out */

	/* These two have no other actor, and tell of time that the rows above have too. */
	THREAD_STALLED,	 /* stalls of one class of lengths */
	THREAD_INFERRED, /* bounds from the CPU's own times, where the sibling was not seen */
};

enum figure {
	FIGURE_RAN,
	FIGURE_INTERRUPTED,
	FIGURE_WAITED,
	FIGURE_THROTTLED,
	FIGURE_SHARED,
	FIGURE_EXPOSED,

	/* It ran beside a sibling that held IBRS in this way. Rows give only the first two. */
	FIGURE_IDLE_IBRS,
	FIGURE_OFFLINE_IBRS,
	FIGURE_KERNEL_IBRS,
	FIGURE_GUEST_IBRS,

	/* Two of these add up to the greater. */
	FIGURE_LONGEST_WAIT,
	FIGURE_LONGEST_STALL,
	NR_FIGURES
};

#define NO_ACTOR (-1) /* as the other actor of the first four states, one that is unknown */
#define ANY_CPU	 (-1) /* of those that the table allows */

struct thread_row {
	int who; /* these two are indexes among the table's actors */
	enum thread_state state;
	int other;
	int cpu;
	struct span ns;

	/* Stalls have the least length of their class in microseconds, and bounds their figure. */
	int detail;
	uint32_t count;	   /* of the waits, or of the stalls that have ended */
	double longest_ns; /* of those, whole */
};

static inline bool row_is_waiting(const struct thread_row *row)
{
	return row->state == THREAD_RUNNABLE || row->state == THREAD_THROTTLED;
}

struct sums {
	struct span ns[NR_FIGURES];
};

void sums_add(struct sums *sums, enum figure figure, struct span ns);
void sums_add_all(struct sums *sums, const struct sums *more);
void sums_add_row(struct sums *sums, const struct thread_row *row, const struct actor *other);

/* The time in which it surely wanted a core and did not have all of one. */
double sums_lost_ns(const struct sums *sums);

#endif
