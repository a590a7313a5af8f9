/* SPDX-License-Identifier: GPL-2.0-only */
/* The cores of a report: which the filter lets through, in what order, and which is selected. */
#ifndef VIEW_SCREEN_CORES_H
#define VIEW_SCREEN_CORES_H

#include "view/table/columns.h"

#define FILTER_SIZE 40

struct sort {
	const char *column; /* its id */
	const char *name;
	bool falling;
};

extern const int nr_sorts;

struct core {
	int *cpus; /* rising */
	int nr_cpus;
	int worst;	  /* the most exposed, or shared, of those judged; or else the first */
	struct value key; /* of the thread that would be sorted first */
};

/* Of all cores, filtered out or not. */
struct tally {
	int total, harmed, maybe_harmed; /* exposed, or shared */
	int most_threads, most_marks;
	unsigned int marks;
};

struct cores {
	/* The user's choices, which outlast a report. */
	int sort;
	bool inverted;
	char filter[FILTER_SIZE];
	int chosen_cpu; /* -1 until one is chosen: the selection then stays on the first core */

	bool by_sharing;  /* IBRS is not in play, so sharing takes the place of exposure */
	int longest_name; /* of a thread, so far: a column that shrank would shift the others */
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

const struct sort *cores_sort(const struct cores *cores);

/* The id of the column that says how much a core is harmed. */
static inline const char *cores_harm(const struct cores *cores)
{
	return cores->by_sharing ? "shared" : "exposed";
}

static inline bool cores_falling(const struct cores *cores)
{
	return cores_sort(cores)->falling != cores->inverted;
}

#endif
