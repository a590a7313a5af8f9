/* SPDX-License-Identifier: GPL-2.0-only */
/* The one way to sum a table of threads: by a key, on either side of its rows. */
#ifndef MODEL_THREAD_GROUP_H
#define MODEL_THREAD_GROUP_H

#include "model/thread_table.h"

enum group_key {
	GROUP_BY_THREAD,
	GROUP_BY_PROCESS,
	GROUP_BY_CGROUP,
	GROUP_BY_TENANT,	  /* or by cgroup, for a thread that has none */
	GROUP_BY_NAME,		  /* of the thread and of its process, which outlast a restart */
	GROUP_BY_LASTING_TENANT,  /* as it is called after a restart; all that have none are one */
	GROUP_BY_TENANT_AND_NAME, /* by both of those */
	GROUP_BY_CPU,
	GROUP_ALL,
};

struct group_query {
	enum group_key who, other;
	const struct cpuset *cpus; /* only the time on these counts */
	double stall_ns;	   /* a stall is counted from this length on */
};

/* The time beside one actor, or behind it. A group of threads goes by one of them. */
struct actor_time {
	const struct actor *actor;
	struct span ns;
	bool is_of_tenant; /* it sums threads of the actor's tenant; see tenant_parts.h */
};

struct actor_times {
	struct actor_time *list; /* the largest first */
	size_t count;
};

#define for_each_part(part, parts)                          \
	for (const struct actor_time *part = (parts)->list; \
	     part && part < (parts)->list + (parts)->count; part++)

struct thread_group {
	const struct actor *actor; /* its thread that ran longest; NULL by CPU, or for all */
	size_t nr_threads;
	struct sums sums;
	struct span stall_count;
	double stalled_ns;		 /* in those stalls, at least */
	const struct stall *worst_stall; /* of those that the table has kept, or NULL */
	struct actor_times beside, behind, interrupts; /* empty by CPU */
	int *cpus; /* where it ran, in order; by CPU, that CPU or ANY_CPU */
	size_t nr_cpus;
	bool ran_anywhere; /* some of its running time is on no known CPU */
	bool is_tenant;	   /* and so is called by its tenant's name, and not its thread's */
	/* These are for whoever judges it to set. */
	bool is_victim;
	bool has_recovered; /* by the end of a run that has a history */
};

struct thread_groups {
	struct thread_group *list; /* in the order of their keys */
	size_t count;
};

#define for_each_group(group, groups)                     \
	for (struct thread_group *group = (groups)->list; \
	     group && group < (groups)->list + (groups)->count; group++)

/*
 * Nothing is cut. Threads that have no name count only by CPU and for all, and GROUP_ALL always
 * gives one group. The groups point into @table, which must have been merged.
 */
struct thread_groups group_threads(const struct thread_table *table, struct group_query query);
void thread_groups_free(struct thread_groups *groups);

/* The group that @thread is in, or NULL. The groups must still be in the order of @key. */
struct thread_group *groups_find(const struct thread_groups *groups, enum group_key key,
				 const struct actor *thread);

/* Orders two threads by a key, and gives 0 if they belong together. */
int group_compare(enum group_key key, const struct actor *a, const struct actor *b);

/* Orders victims before the rest, and among them those that lost most first. */
int group_compare_harm(const struct thread_group *a, const struct thread_group *b);

/* The same for qsort(), on pointers into one list, which otherwise keep its order. */
int group_pointers_by_harm(const void *first, const void *second);

/* The parts of the time that a group spent in @state. Waiting of either kind is one list. */
const struct actor_times *group_parts(const struct thread_group *group, enum thread_state state);

/* The time of the parts whose actors are of a mask of @kinds. */
struct span parts_time(const struct actor_times *parts, unsigned int kinds);

/* Orders parts, the largest first. */
int parts_compare(const void *first, const void *second);

#endif
