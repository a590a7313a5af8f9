// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/groups.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "view/words/tenant_text.h"

const struct grouping groupings[NR_GROUPINGS] = {
	{ GROUP_BY_THREAD, "Thread", "TID", "thread", "threads" },
	{ GROUP_BY_PROCESS, "Process", "PID", "process", "processes" },
	{ GROUP_BY_CGROUP, "Cgroup", NULL, "cgroup", "cgroups" },
	{ GROUP_BY_TENANT, "Tenant", NULL, "tenant", "tenants" },
};

const char *groups_name(const struct groups *groups, const struct actor *actor)
{
	if (groups_key(groups) == GROUP_BY_TENANT)
		return tenant_group_name(actor);
	if (groups_key(groups) == GROUP_BY_CGROUP)
		return *actor->cgroup ? actor->cgroup : "?";
	return groups_key(groups) == GROUP_BY_PROCESS ? actor_process_name(actor) :
							actor->thread.comm;
}

bool groups_join(const struct groups *groups, const struct actor *a, const struct actor *b)
{
	return !group_compare(groups_key(groups), a, b);
}

static bool is_sorted_by_name(const struct groups *groups)
{
	return groups->sort && groups->sort->unit == UNIT_TEXT;
}

bool groups_falling(const struct groups *groups)
{
	return is_sorted_by_name(groups) == groups->inverted;
}

void groups_change_sort(struct groups *groups, int direction)
{
	const struct thread_column *sorts[MAX_THREAD_COLUMNS + 1] = { NULL };
	int count = 1, place = 0;

	for_each_thread_column(column, COLUMN_OF_TIME)
		if (column->heading)
			sorts[count++] = column;
	sorts[count++] = thread_column_find("comm");
	while (sorts[place] != groups->sort)
		place++;
	groups->sort = sorts[(place + count + direction) % count];
	groups->inverted = !direction && !groups->inverted;
}

/* An id, or else any part of a thread's name, its process's, its cgroup's or its tenant's. */
static bool matches(const struct actor *actor, const char *filter)
{
	long id;

	if (text_to_long(filter, 10, &id))
		return id == actor->thread.pid || id == actor->thread.tid;
	return strcasestr(actor->thread.comm, filter) || strcasestr(actor->process_comm, filter) ||
	       strcasestr(actor->cgroup, filter) || strcasestr(actor->tenant.name, filter);
}

struct order {
	const struct groups *groups;
	const struct report *report;
};

/* Shares are in whole percent, or rows that are much alike would keep changing places. */
static double percent_of(const struct report *report, double ns)
{
	return report->account.ns ? round(100 * ns / report->account.ns) : 0;
}

static double weigh(const struct order *by, const struct thread_group *group)
{
	const struct thread_column *sort = by->groups->sort;
	double number;

	/* A stall may be under a percent of the time, and still be what the user has come for. */
	if (!sort)
		return percent_of(by->report, sums_lost_ns(&group->sums)) +
		       0.5 * (group->stall_count.min > 0);
	number = thread_value(by->report, group, sort).number.min;
	return sort->unit == UNIT_SHARE ? percent_of(by->report, number) : number;
}

static int compare_groups(const void *first, const void *second, void *context)
{
	const struct order *by = context;
	const struct groups *groups = by->groups;
	const struct thread_group *a = first, *b = second;
	int order = is_sorted_by_name(groups) ? strcasecmp(groups_name(groups, a->actor),
							   groups_name(groups, b->actor)) :
						ORDER(weigh(by, a), weigh(by, b));

	if (order)
		return groups_falling(groups) ? -order : order;
	return ORDER(percent_of(by->report, b->sums.ns[FIGURE_RAN].min),
		     percent_of(by->report, a->sums.ns[FIGURE_RAN].min)) ?:
		       group_compare(groups_key(groups), a->actor, b->actor);
}

/*
 * A group passes the filter if any of its threads does. The groups are still in their keys' order.
 */
static bool *apply_filter(const struct groups *groups, const struct workload_report *workload)
{
	bool *passes = must_calloc(groups->all.count, sizeof(*passes));

	for_each_group(thread, &workload->threads)
		if (matches(thread->actor, groups->filter))
			passes[groups_find(&groups->all, groups_key(groups), thread->actor) -
			       groups->all.list] = true;
	return passes;
}

/* A thread that did nothing is listed only for one who asks for it by name. */
static void gather(struct groups *groups, const struct report *report)
{
	bool *passes;

	groups->all = report_group(report, groups_key(groups), groups_key(groups));
	passes = apply_filter(groups, report->workload);
	for_each_group(group, &groups->all) {
		struct thread_group kept = *group;
		bool did_anything = group->sums.ns[FIGURE_RAN].max ||
				    group->sums.ns[FIGURE_WAITED].max;

		groups->total += did_anything;
		if (!passes[group - groups->all.list] || (!did_anything && !*groups->filter))
			continue;
		*group = groups->all.list[groups->count];
		groups->all.list[groups->count++] = kept;
	}
	free(passes);
}

void groups_list(struct groups *groups, const struct report *report)
{
	groups_free(groups);
	groups->chosen_is_absent = groups->has_chosen;
	if (!report || !report->workload)
		return;
	gather(groups, report);
	qsort_r(groups->all.list, groups->count, sizeof(*groups->all.list), compare_groups,
		&(struct order){ groups, report });

	groups->longest_ns = report->account.ns;
	for (int i = 0; i < groups->count; i++) {
		const struct thread_group *group = &groups->all.list[i];

		groups->longest_ns =
			fmax(groups->longest_ns,
			     group->sums.ns[FIGURE_RAN].max + group->sums.ns[FIGURE_WAITED].min);
		if (groups->has_chosen && groups_join(groups, group->actor, &groups->chosen)) {
			groups->selected = i;
			groups->chosen_is_absent = false;
		}
	}
}

void groups_free(struct groups *groups)
{
	thread_groups_free(&groups->all);
	groups->count = 0;
	groups->total = 0;
	groups->selected = 0;
}

void groups_move(struct groups *groups, int by)
{
	if (!groups->count)
		return;
	groups->selected = MAX(MIN(groups->selected + by, groups->count - 1), 0);
	groups->chosen = *groups->all.list[groups->selected].actor;
	groups->has_chosen = true;
}
