/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A workload's threads, singly or summed by process or by cgroup: which the filter lets through,
 * in what order, and which is selected.
 */
#ifndef VIEW_SCREEN_GROUPS_H
#define VIEW_SCREEN_GROUPS_H

#include "view/screen/cores.h"

enum grouping {
	BY_THREAD,
	BY_PROCESS,
	BY_CGROUP,
	NR_GROUPINGS
};

enum group_sort {
	SORT_LOST, /* the time shared, exposed and waiting, together */
	SORT_RAN,
	SORT_WAITED,
	SORT_SHARED,
	SORT_EXPOSED,
	SORT_NAME,
	NR_GROUP_SORTS
};

struct group {
	/* Its actor is that of the thread that ran longest. Neighbours are grouped likewise. */
	struct thread_report sum;
	const struct thread_report **threads;
	int nr_threads;
};

struct groups {
	/* The user's choices, which outlast a report. */
	enum grouping grouping;
	enum group_sort sort;
	bool inverted;
	char filter[FILTER_SIZE];
	bool has_chosen; /* until then, the selection stays on the first */
	struct actor chosen;

	struct group *list;
	int count;
	int total;			      /* filtered out or not */
	int selected;			      /* its place in the list */
	bool chosen_is_absent;		      /* and so the first is selected in its place */
	double longest_ns;		      /* that one of them ran and waited */
	const struct thread_report **threads; /* what the list points into */
};

/* Lists them afresh. @workload may be NULL. */
void groups_list(struct groups *groups, const struct workload_report *workload, double ns);
void groups_free(struct groups *groups);

/* Moves the selection, as far as the list goes. */
void groups_move(struct groups *groups, int by);

/* Whether two threads belong together. */
bool groups_join(const struct groups *groups, const struct actor *a, const struct actor *b);

/* The name of the group that a thread is in. */
const char *groups_name(const struct groups *groups, const struct actor *actor);

static inline bool groups_falling(const struct groups *groups)
{
	return (groups->sort != SORT_NAME) != groups->inverted;
}

#endif
