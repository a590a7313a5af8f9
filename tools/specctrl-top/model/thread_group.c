// SPDX-License-Identifier: GPL-2.0-only
#include "model/thread_group.h"

#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"

#define NO_GROUP (-1)

struct grouping {
	const struct thread_table *table;
	struct group_query query;
	enum answer any_cpu_counts;
	struct thread_groups groups;

	/* These go by actor. */
	double *ran_ns;
	int *group_of; /* as a thread */
	int *leader;   /* the one that stands for it, as the other of a row */
	bool *counted;
	struct actor_time **part_of; /* in the list that is being merged; NO_ACTOR's is the last */
};

static int compare_processes(const struct actor *a, const struct actor *b)
{
	/* One outside our pid namespace has no id, and goes by its name. */
	if (a->thread.pid || b->thread.pid)
		return ORDER(a->thread.pid, b->thread.pid);
	return strcmp(a->process_comm, b->process_comm);
}

static int compare_names(const struct actor *a, const struct actor *b)
{
	return strcmp(a->process_comm, b->process_comm) ?: strcmp(a->thread.comm, b->thread.comm);
}

int group_compare(enum group_key key, const struct actor *a, const struct actor *b)
{
	switch (key) {
	case GROUP_BY_THREAD:
		if (a->thread.pid != b->thread.pid || a->thread.tid != b->thread.tid)
			return ORDER(a->thread.pid, b->thread.pid) ?:
				       ORDER(a->thread.tid, b->thread.tid);
		if (a->born != b->born || a->thread.tid)
			return ORDER(a->born, b->born);
		return strcmp(a->thread.comm, b->thread.comm);
	case GROUP_BY_PROCESS:
		return compare_processes(a, b);
	case GROUP_BY_CGROUP:
		return strcmp(a->cgroup, b->cgroup);
	case GROUP_BY_TENANT:
		if (!a->tenant.kind && !b->tenant.kind)
			return strcmp(a->cgroup, b->cgroup);
		return tenant_compare(&a->tenant, &b->tenant);
	case GROUP_BY_NAME:
		return compare_names(a, b);
	case GROUP_BY_LASTING_TENANT:
		return tenant_compare_lasting(&a->tenant, &b->tenant);
	case GROUP_BY_TENANT_AND_NAME:
		return tenant_compare_lasting(&a->tenant, &b->tenant) ?: compare_names(a, b);
	default:
		return 0;
	}
}

struct member {
	enum group_key key;
	const struct actor *thread;
};

static int compare_member(const void *first, const void *second)
{
	const struct member *member = first;

	return group_compare(member->key, member->thread,
			     ((const struct thread_group *)second)->actor);
}

struct thread_group *groups_find(const struct thread_groups *groups, enum group_key key,
				 const struct actor *thread)
{
	return bsearch(&(struct member){ key, thread }, groups->list, groups->count,
		       sizeof(*groups->list), compare_member);
}

int group_compare_harm(const struct thread_group *a, const struct thread_group *b)
{
	if (!a->is_victim || !b->is_victim)
		return b->is_victim - a->is_victim;
	return ORDER(sums_lost_ns(&b->sums), sums_lost_ns(&a->sums));
}

int group_pointers_by_harm(const void *first, const void *second)
{
	const struct thread_group *const *a = first, *const *b = second;

	return group_compare_harm(*a, *b) ?: ORDER(*a, *b);
}

struct ranking {
	const struct grouping *grouping;
	enum group_key key;
};

/* A tenant is one, whether its threads are in guest mode or not, and named or not. */
static bool is_of_a_tenant(const struct actor *actor)
{
	return actor->kind == ACTOR_OTHER ? actor->tenant.kind : actor_is_of(actor, THREAD_KINDS);
}

static int compare_keys(const struct ranking *by, int first, int second)
{
	const struct actor *actors = by->grouping->table->actors;
	const struct actor *a = &actors[first], *b = &actors[second];

	if (by->key == GROUP_BY_TENANT && (is_of_a_tenant(a) || is_of_a_tenant(b)))
		return ORDER(is_of_a_tenant(a), is_of_a_tenant(b)) ?: group_compare(by->key, a, b);
	if (a->kind != b->kind || !actor_is_of(a, TASK_KINDS))
		return ORDER(a->kind, b->kind) ?: first - second;
	return group_compare(by->key, a, b);
}

static int by_key_then_running_time(const void *first, const void *second, void *ranking)
{
	const double *ran_ns = ((struct ranking *)ranking)->grouping->ran_ns;
	int a = *(const int *)first, b = *(const int *)second;

	return compare_keys(ranking, a, b) ?: ORDER(ran_ns[b], ran_ns[a]) ?: a - b;
}

/* Returns the actors in the order of @key. @leaders is left with the first of each one's kind. */
static int *rank_actors(const struct grouping *grouping, enum group_key key, int *leaders)
{
	size_t count = grouping->table->nr_actors;
	int *order = must_calloc(count, sizeof(*order));
	struct ranking ranking = { grouping, key };

	for (size_t i = 0; i < count; i++)
		order[i] = (int)i;
	/* A merged table is in the order of its threads already. */
	if (key != GROUP_BY_THREAD)
		qsort_r(order, count, sizeof(*order), by_key_then_running_time, &ranking);
	for (size_t i = 0; i < count; i++)
		leaders[order[i]] = i && !compare_keys(&ranking, order[i - 1], order[i]) ?
					    leaders[order[i - 1]] :
					    order[i];
	return order;
}

static enum answer counts(const struct grouping *grouping, int cpu)
{
	return cpu == ANY_CPU ? grouping->any_cpu_counts :
				answer(cpuset_has(grouping->query.cpus, cpu));
}

static void make_groups_of_threads(struct grouping *grouping)
{
	const struct thread_table *table = grouping->table;
	struct thread_groups *groups = &grouping->groups;
	int *order = rank_actors(grouping, grouping->query.who, grouping->leader);
	int leader = NO_ACTOR;

	groups->list = must_calloc(table->nr_actors, sizeof(*groups->list));
	for (size_t i = 0; i < table->nr_actors; i++) {
		int actor = order[i];

		grouping->group_of[actor] = NO_GROUP;
		if (!grouping->counted[actor])
			continue;
		if (grouping->leader[actor] != leader)
			groups->list[groups->count++].actor = &table->actors[actor];
		leader = grouping->leader[actor];
		grouping->group_of[actor] = (int)groups->count - 1;
	}
	free(order);
}

/* The group of ANY_CPU comes first, and each CPU's follows at its number. */
static void make_groups_of_cpus(struct grouping *grouping)
{
	struct thread_groups *groups = &grouping->groups;
	int last = ANY_CPU;

	for_each_thread_row(row, grouping->table)
		last = MAX(last, row->cpu);
	groups->count = last - ANY_CPU + 1;
	groups->list = must_calloc(groups->count, sizeof(*groups->list));
	for (int cpu = ANY_CPU; cpu <= last; cpu++) {
		groups->list[cpu - ANY_CPU].cpus = must_dup(&cpu, 1, sizeof(cpu));
		groups->list[cpu - ANY_CPU].nr_cpus = 1;
	}
}

static struct thread_group *group_for(const struct grouping *grouping, int who, int cpu)
{
	int index = grouping->query.who == GROUP_BY_CPU ? cpu - ANY_CPU : grouping->group_of[who];

	if (index == NO_GROUP || index >= (int)grouping->groups.count)
		return NULL;
	return &grouping->groups.list[index];
}

const struct actor_times *group_parts(const struct thread_group *group, enum thread_state state)
{
	if (state == THREAD_RUNNING)
		return &group->beside;
	return state == THREAD_INTERRUPTED ? &group->interrupts : &group->behind;
}

static void parts_add(struct actor_times *parts, const struct actor *actor, struct span ns)
{
	if (parts->count && parts->list[parts->count - 1].actor == actor) {
		span_add(&parts->list[parts->count - 1].ns, ns);
		return;
	}
	parts->list = must_grow(parts->list, parts->count, sizeof(*parts->list));
	parts->list[parts->count++] = (struct actor_time){ actor, ns };
}

/* A class that the length asked for cuts through has at least its longest stall. */
static struct span count_stalls(const struct thread_row *row, double stall_ns)
{
	if (row->longest_ns < stall_ns)
		return SPAN_NONE;
	if (row->detail * (double)NSEC_PER_USEC >= stall_ns)
		return (struct span){ row->ns.min ? row->count : 0, row->count };
	return (struct span){ row->ns.min && row->count, row->detail ? row->count : INFINITY };
}

static void add_row(const struct grouping *grouping, struct thread_group *group,
		    const struct thread_row *row)
{
	int other = row->other == NO_ACTOR ? NO_ACTOR : grouping->leader[row->other];

	sums_add_row(&group->sums, row, table_actor(grouping->table, row->other));
	if (row->state == THREAD_STALLED)
		span_add(&group->stall_count, count_stalls(row, grouping->query.stall_ns));
	if (row->state == THREAD_STALLED &&
	    row->detail * (double)NSEC_PER_USEC >= grouping->query.stall_ns)
		group->stalled_ns += row->ns.min;
	if (row->state == THREAD_STALLED || row->state == THREAD_INFERRED || !row->ns.max ||
	    grouping->query.who == GROUP_BY_CPU)
		return;
	parts_add((struct actor_times *)group_parts(group, row->state),
		  table_actor(grouping->table, other), row->ns);
	if (row->state != THREAD_RUNNING)
		return;
	if (row->cpu == ANY_CPU) {
		group->ran_anywhere = true;
		return;
	}
	group->cpus = must_grow(group->cpus, group->nr_cpus, sizeof(*group->cpus));
	group->cpus[group->nr_cpus++] = row->cpu;
}

/* Some of a thread's time may be under ACTOR_OTHER, as far as that has such time. */
static void allow_for_unnamed(struct thread_group *group, const struct unnamed_time *most,
			      const struct sums *unnamed)
{
	const uint64_t most_ns[NR_FIGURES] = {
		[FIGURE_RAN] = most->ran_ns,	       [FIGURE_INTERRUPTED] = most->ran_ns,
		[FIGURE_SHARED] = most->ran_ns,	       [FIGURE_WAITED] = most->waited_ns,
		[FIGURE_THROTTLED] = most->waited_ns,  [FIGURE_EXPOSED] = most->exposed_ns,
		[FIGURE_IDLE_IBRS] = most->exposed_ns, [FIGURE_OFFLINE_IBRS] = most->exposed_ns,
	};

	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		group->sums.ns[figure].max += lesser((double)most_ns[figure],
						     unnamed->ns[figure].max);
}

static void add_rows(struct grouping *grouping)
{
	const struct thread_table *table = grouping->table;
	struct sums unnamed = {};

	for_each_thread_row(whole, table) {
		struct thread_group *group = group_for(grouping, whole->who, whole->cpu);
		enum answer in_scope = counts(grouping, whole->cpu);
		struct thread_row row = *whole;

		row.ns = span_if(in_scope, row.ns);
		if (in_scope != NO && group)
			add_row(grouping, group, &row);
		else if (in_scope != NO)
			sums_add_row(&unnamed, &row, table_actor(table, row.other));
	}
	for (size_t i = 0; grouping->query.who != GROUP_BY_CPU && i < table->nr_actors; i++) {
		struct thread_group *group = group_for(grouping, (int)i, ANY_CPU);

		if (!grouping->counted[i])
			continue;
		group->nr_threads++;
		allow_for_unnamed(group, &table->actors[i].unnamed, &unnamed);
	}
}

/* The rows count a stall once it has ended. */
static void add_stalls(struct grouping *grouping)
{
	for_each_stall(stall, &grouping->table->stalls) {
		struct thread_group *group = group_for(grouping, stall->who, stall->cpu);

		if (!group || counts(grouping, stall->cpu) != YES)
			continue;
		group->worst_stall = group->worst_stall ?: stall;
		if (!stall->goes_on || (double)stall->ns < grouping->query.stall_ns)
			continue;
		span_add(&group->stall_count, span_exactly(1));
		group->stalled_ns += (double)stall->ns;
	}
}

int parts_compare(const void *first, const void *second)
{
	const struct actor_time *a = first, *b = second;

	return ORDER(b->ns.max, a->ns.max)		     ?:
		       ORDER(a->actor->kind, b->actor->kind) ?:
		       ORDER((uintptr_t)a->actor, (uintptr_t)b->actor);
}

static struct actor_time **part_of(const struct grouping *grouping, const struct actor *actor)
{
	const struct thread_table *table = grouping->table;

	return grouping->part_of + (actor == table_actor(table, NO_ACTOR) ?
					    table->nr_actors :
					    (size_t)(actor - table->actors));
}

static void parts_merge(const struct grouping *grouping, struct actor_times *parts)
{
	size_t kept = 0;

	if (parts->count < 2)
		return;
	for_each_part(part, parts) {
		struct actor_time **same = part_of(grouping, part->actor);

		if (*same) {
			span_add(&(*same)->ns, part->ns);
		} else {
			*same = &parts->list[kept++];
			**same = *part;
		}
	}
	parts->count = kept;
	for_each_part(part, parts) {
		struct actor_time **same = part_of(grouping, part->actor);

		*same = NULL;
	}
	qsort(parts->list, kept, sizeof(*parts->list), parts_compare);
}

static int compare_cpus(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static void finish(const struct grouping *grouping, struct thread_group *group)
{
	double stall_ns = grouping->query.stall_ns;
	size_t kept = 0;

	parts_merge(grouping, &group->beside);
	parts_merge(grouping, &group->behind);
	parts_merge(grouping, &group->interrupts);
	if (group->nr_cpus)
		qsort(group->cpus, group->nr_cpus, sizeof(*group->cpus), compare_cpus);
	for (size_t i = 0; i < group->nr_cpus; i++)
		if (!kept || group->cpus[kept - 1] != group->cpus[i])
			group->cpus[kept++] = group->cpus[i];
	group->nr_cpus = kept;

	/* The list may have had no room for a stall that goes on. */
	if (!group->stall_count.min && group->sums.ns[FIGURE_LONGEST_STALL].min >= stall_ns)
		group->stall_count = (struct span){ 1, greater(group->stall_count.max, 1) };
}

struct thread_groups group_threads(const struct thread_table *table, struct group_query query)
{
	struct grouping grouping = {
		table,
		query,
		table_any_cpu_is_in(table, query.cpus),
		.ran_ns = must_calloc(table->nr_actors, sizeof(double)),
		.group_of = must_calloc(table->nr_actors, sizeof(int)),
		.leader = must_calloc(table->nr_actors, sizeof(int)),
		.counted = must_calloc(table->nr_actors, sizeof(bool)),
		.part_of = must_calloc(table->nr_actors + 1, sizeof(struct actor_time *)),
	};

	for_each_thread_row(row, table) {
		const struct actor *who = &table->actors[row->who];

		if (counts(&grouping, row->cpu) == NO ||
		    !(query.who == GROUP_BY_TENANT ? is_of_a_tenant(who) :
						     who->kind == ACTOR_THREAD))
			continue;
		grouping.counted[row->who] = true;
		grouping.ran_ns[row->who] += row->state == THREAD_RUNNING ? row->ns.max : 0;
	}
	if (query.who == GROUP_ALL)
		grouping.groups =
			(struct thread_groups){ must_calloc(1, sizeof(struct thread_group)), 1 };
	else if (query.who == GROUP_BY_CPU)
		make_groups_of_cpus(&grouping);
	else
		make_groups_of_threads(&grouping);
	free(rank_actors(&grouping, query.other, grouping.leader));

	add_rows(&grouping);
	add_stalls(&grouping);
	for_each_group(group, &grouping.groups)
		finish(&grouping, group);
	free(grouping.part_of);
	free(grouping.ran_ns);
	free(grouping.group_of);
	free(grouping.leader);
	free(grouping.counted);
	return grouping.groups;
}

void thread_groups_free(struct thread_groups *groups)
{
	for_each_group(group, groups) {
		free(group->beside.list);
		free(group->behind.list);
		free(group->interrupts.list);
		free(group->cpus);
	}
	free(groups->list);
	*groups = (struct thread_groups){};
}

struct span parts_time(const struct actor_times *parts, unsigned int kinds)
{
	struct span ns = SPAN_NONE;

	for_each_part(part, parts)
		if (actor_is_of(part->actor, kinds))
			span_add(&ns, part->ns);
	return ns;
}
