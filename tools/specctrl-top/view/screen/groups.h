/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A workload's threads, singly or in groups: which the filter lets through, in what order, and
 * which is selected.
 */
#ifndef VIEW_SCREEN_GROUPS_H
#define VIEW_SCREEN_GROUPS_H

#include "view/screen/cores.h"
#include "view/table/thread_columns.h"

struct grouping {
	enum group_key key;
	const char *heading, *id_heading; /* a group with no id has no heading for one */
	const char *noun, *plural;
};

#define NR_GROUPINGS 4

extern const struct grouping groupings[NR_GROUPINGS];

struct groups {
	/* The user's choices, which outlast a report. */
	int grouping;
	const struct thread_column *sort; /* NULL for the time lost */
	bool inverted;
	char filter[FILTER_SIZE];
	bool has_chosen; /* until then, the selection stays on the first */
	struct actor chosen;

	struct thread_groups all; /* the first @count are listed */
	int count;
	int total;	       /* that ran or waited, filtered out or not */
	int selected;	       /* its place in the list */
	bool chosen_is_absent; /* and so the first is selected in its place */
	double longest_ns;     /* that one of them ran and waited */
};

static inline enum group_key groups_key(const struct groups *groups)
{
	return groupings[groups->grouping].key;
}

/* Whether a group holds several processes, and so has no id. */
static inline bool groups_are_wide(const struct groups *groups)
{
	return !groupings[groups->grouping].id_heading;
}

/* Lists them afresh, or with NULL lists none. */
void groups_list(struct groups *groups, const struct report *report);
void groups_free(struct groups *groups);

/* Moves the selection, as far as the list goes. */
void groups_move(struct groups *groups, int by);

/* Sorts by the next column, or by the one before. */
void groups_change_sort(struct groups *groups, int direction);
bool groups_falling(const struct groups *groups);

/* Whether two threads belong together. */
bool groups_join(const struct groups *groups, const struct actor *a, const struct actor *b);

/* The name of the group that a thread is in. */
const char *groups_name(const struct groups *groups, const struct actor *actor);

#endif
