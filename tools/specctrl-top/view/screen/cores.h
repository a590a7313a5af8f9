/* SPDX-License-Identifier: GPL-2.0-only */
/* The cores of a report: which the filter lets through, in what order, and which is selected. */
#ifndef VIEW_SCREEN_CORES_H
#define VIEW_SCREEN_CORES_H

#include "view/columns.h"

struct sort {
	const char *column; /* its id */
	const char *name;
	bool falling;
};

extern const struct sort sorts[];
extern const int nr_sorts;

struct core {
	int *cpus; /* rising */
	int nr_cpus;
	int worst;	  /* the most exposed of those being judged, or else the first */
	struct value key; /* of the thread that would be sorted first */
};

/* Of all cores, filtered out or not. */
struct tally {
	int total, exposed, maybe_exposed;
	int most_threads, most_marks;
	unsigned int marks;
};

struct cores {
	/* The user's choices, which outlast a report. */
	int sort;
	bool inverted;
	char filter[40];
	int chosen_cpu; /* -1 until one is chosen: the selection then stays on the first core */

	struct core *list;
	int count;
	int selected; /* its place in the list */
	struct tally tally;
	int *cpus; /* what the list points into */
};

/* Lists them afresh; with @by_number, in the machine's order whatever the sort. */
void cores_list(struct cores *cores, const struct report *report, bool by_number);
void cores_free(struct cores *cores);

/* Moves the selection, as far as the list goes. */
void cores_move(struct cores *cores, int by);

static inline bool cores_falling(const struct cores *cores)
{
	return sorts[cores->sort].falling != cores->inverted;
}

#endif
