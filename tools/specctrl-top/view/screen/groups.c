// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/groups.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

const char *groups_name(const struct groups *groups, const struct actor *actor)
{
	if (groups->grouping == BY_CGROUP)
		return *actor->cgroup ? actor->cgroup : "?";
	return groups->grouping == BY_PROCESS && *actor->process_comm ? actor->process_comm :
									actor->thread.comm;
}

/* A thread outside our pid namespace has no ids, and goes by its name and its birth. */
static int compare_actors(const struct groups *groups, const struct actor *a, const struct actor *b)
{
	int order = ORDER(a->thread.pid, b->thread.pid);

	if (groups->grouping == BY_CGROUP)
		return strcmp(a->cgroup, b->cgroup);
	if (!order && !a->thread.pid)
		order = strcmp(groups_name(groups, a), groups_name(groups, b));
	if (order || groups->grouping == BY_PROCESS)
		return order;
	return ORDER(a->thread.tid, b->thread.tid) ?: ORDER(a->born, b->born);
}

bool groups_join(const struct groups *groups, const struct actor *a, const struct actor *b)
{
	return !compare_actors(groups, a, b);
}

/* A report has its threads in the order of their running time, which each group keeps. */
static int by_group(const void *first, const void *second, void *groups)
{
	const struct thread_report *a = *(const struct thread_report *const *)first;
	const struct thread_report *b = *(const struct thread_report *const *)second;

	return compare_actors(groups, a->actor, b->actor) ?: ORDER(a, b);
}

static int by_neighbour(const void *first, const void *second, void *groups)
{
	const struct actor *a = ((const struct actor_time *)first)->actor;
	const struct actor *b = ((const struct actor_time *)second)->actor;

	if (a->kind != b->kind)
		return ORDER(a->kind, b->kind);
	if (a->kind == ACTOR_THREAD || a->kind == ACTOR_GUEST)
		return compare_actors(groups, a, b);
	return ORDER(a, b);
}

static int largest_first(const void *first, const void *second, void *groups)
{
	const struct actor_time *a = first, *b = second;

	return ORDER(b->ns.max, a->ns.max) ?: by_neighbour(a, b, groups);
}

static void add_parts(struct actor_times *sum, const struct actor_times *parts)
{
	for (size_t i = 0; i < parts->count; i++) {
		sum->list = must_grow(sum->list, sum->count, sizeof(*sum->list));
		sum->list[sum->count++] = parts->list[i];
	}
}

static void merge_parts(struct groups *groups, struct actor_times *parts)
{
	struct actor_time *last = parts->list;

	if (!parts->count)
		return;
	qsort_r(parts->list, parts->count, sizeof(*last), by_neighbour, groups);
	for (size_t i = 1; i < parts->count; i++) {
		if (by_neighbour(last, &parts->list[i], groups))
			*++last = parts->list[i];
		else
			span_add(&last->ns, parts->list[i].ns);
	}
	parts->count = last + 1 - parts->list;
	qsort_r(parts->list, parts->count, sizeof(*last), largest_first, groups);
}

static void sum_group(struct groups *groups, struct group *group)
{
	struct thread_report *sum = &group->sum;
	struct cpuset cpus = {};

	sum->actor = group->threads[0]->actor;
	for (int i = 0; i < group->nr_threads; i++) {
		const struct thread_report *thread = group->threads[i];

		sums_add_all(&sum->sums, &thread->sums);
		add_parts(&sum->beside, &thread->beside);
		add_parts(&sum->interrupts, &thread->interrupts);
		for (size_t j = 0; j < thread->nr_cpus; j++)
			cpuset_add(&cpus, thread->cpus[j]);
	}
	merge_parts(groups, &sum->beside);
	merge_parts(groups, &sum->interrupts);
	sum->cpus = must_calloc(cpuset_count(&cpus), sizeof(*sum->cpus));
	for_each_cpu(cpu, &cpus)
		sum->cpus[sum->nr_cpus++] = cpu;
}

/* An id, or else any part of a thread's name, its process's or its cgroup's. */
static bool matches(const struct actor *actor, const char *filter)
{
	long id;

	if (text_to_long(filter, 10, &id))
		return id == actor->thread.pid || id == actor->thread.tid;
	return strcasestr(actor->thread.comm, filter) || strcasestr(actor->process_comm, filter) ||
	       strcasestr(actor->cgroup, filter);
}

static bool passes(const struct group *group, const char *filter)
{
	for (int i = 0; i < group->nr_threads; i++)
		if (matches(group->threads[i]->actor, filter))
			return true;
	return false;
}

struct order {
	const struct groups *groups;
	double ns;
};

/* In whole percent, or rows that are much alike would keep changing places. */
static double percent_of(const struct order *order, const struct group *group, enum group_sort sort)
{
	static const unsigned int figures[NR_GROUP_SORTS] = {
		[SORT_LOST] = BIT(FIGURE_SHARED) | BIT(FIGURE_EXPOSED) | BIT(FIGURE_WAITED),
		[SORT_RAN] = BIT(FIGURE_RAN),
		[SORT_WAITED] = BIT(FIGURE_WAITED),
		[SORT_SHARED] = BIT(FIGURE_SHARED),
		[SORT_EXPOSED] = BIT(FIGURE_EXPOSED),
	};
	double ns = 0;

	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		if (figures[sort] & BIT(figure))
			ns += group->sum.sums.ns[figure].min;
	return order->ns ? round(100 * ns / order->ns) : 0;
}

static int compare_groups(const void *first, const void *second, void *context)
{
	const struct order *by = context;
	const struct groups *groups = by->groups;
	const struct group *a = first, *b = second;
	int order = ORDER(percent_of(by, a, groups->sort), percent_of(by, b, groups->sort));

	if (groups->sort == SORT_NAME)
		order = strcasecmp(groups_name(groups, a->sum.actor),
				   groups_name(groups, b->sum.actor));
	if (order)
		return groups_falling(groups) ? -order : order;
	return ORDER(percent_of(by, b, SORT_RAN), percent_of(by, a, SORT_RAN)) ?:
		       compare_actors(groups, a->sum.actor, b->sum.actor);
}

static void gather(struct groups *groups, const struct workload_report *workload)
{
	int count = (int)workload->nr_summed;

	groups->threads = must_calloc(count, sizeof(struct thread_report *));
	groups->list = must_calloc(count, sizeof(*groups->list));
	for (int i = 0; i < count; i++)
		groups->threads[i] = &workload->threads[i];
	qsort_r(groups->threads, count, sizeof(struct thread_report *), by_group, groups);

	for (int first = 0, end; first < count; first = end) {
		struct group group = { .threads = &groups->threads[first] };

		for (end = first + 1; end < count; end++)
			if (!groups_join(groups, group.threads[0]->actor,
					 groups->threads[end]->actor))
				break;
		group.nr_threads = end - first;
		groups->total++;
		if (!passes(&group, groups->filter))
			continue;
		sum_group(groups, &group);
		groups->list[groups->count++] = group;
	}
}

void groups_list(struct groups *groups, const struct workload_report *workload, double ns)
{
	groups_free(groups);
	groups->longest_ns = ns;
	groups->chosen_is_absent = groups->has_chosen;
	if (!workload)
		return;
	gather(groups, workload);
	qsort_r(groups->list, groups->count, sizeof(*groups->list), compare_groups,
		&(struct order){ groups, ns });

	for (int i = 0; i < groups->count; i++) {
		const struct thread_report *sum = &groups->list[i].sum;

		groups->longest_ns =
			fmax(groups->longest_ns,
			     sum->sums.ns[FIGURE_RAN].max + sum->sums.ns[FIGURE_WAITED].min);
		if (groups->has_chosen && groups_join(groups, sum->actor, &groups->chosen)) {
			groups->selected = i;
			groups->chosen_is_absent = false;
		}
	}
}

void groups_free(struct groups *groups)
{
	for (int i = 0; i < groups->count; i++) {
		free(groups->list[i].sum.beside.list);
		free(groups->list[i].sum.interrupts.list);
		free(groups->list[i].sum.cpus);
	}
	free(groups->list);
	free(groups->threads);
	groups->list = NULL;
	groups->threads = NULL;
	groups->count = 0;
	groups->total = 0;
	groups->selected = 0;
}

void groups_move(struct groups *groups, int by)
{
	if (!groups->count)
		return;
	groups->selected = MAX(MIN(groups->selected + by, groups->count - 1), 0);
	groups->chosen = *groups->list[groups->selected].sum.actor;
	groups->has_chosen = true;
}
