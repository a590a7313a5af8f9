/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The machine as a fix finds it: what the victims and culprits of a finding want, where they may
 * run, and how busy everybody else keeps each CPU. Times are in CPUs, so 1 is all of one.
 */
#ifndef ADVISE_FIXES_LAYOUT_H
#define ADVISE_FIXES_LAYOUT_H

#include "model/report.h"

/* A thread that wants more than this is taken to spin. */
#define SPINS 0.85

/* On a CPU that is this busy, those who run may want any amount more. */
#define SATURATED 0.9

/* This much of a whole is as good as all of it. */
#define MAJORITY_SHARE 0.8

/* The victims, the culprits, and one each for the rest of the workload, RPS and the workqueues. */
#define MAX_LOADS (2 * MAX_CONTENDERS + 3)

enum load_kind {
	LOAD_THREAD, /* with the short-lived children that it starts */
	LOAD_IRQ,    /* a device's, with the softirqs that it raises */
	LOAD_RPS,
	LOAD_WORKQUEUES,
	LOAD_REST, /* the workload's threads that are not loads of their own */
};

/* Something that takes CPU time, and that a fix can change. */
struct load {
	enum load_kind kind;
	const struct actor *actor;	   /* NULL for the last three kinds */
	const struct placement *placement; /* NULL if it was not read */
	const struct thread_group *victim; /* its figures, if it is one */
	bool is_culprit;

	double ran, demand; /* what it got, and what it would take if it never had to wait */
	double *on;	    /* by CPU, the part of @ran that it got there */
	struct cpuset seen; /* the CPUs where that was enough to count */
	struct cpuset allowed;
	enum policy policy;
	int priority;
};

/* What a finding is about: the time in one state, beside or behind actors of some kinds. */
struct complaint {
	enum thread_state state; /* THREAD_STALLED stands for each stall by itself */
	unsigned int kinds;
};

struct layout {
	const struct report *report;
	const struct machine *machine;
	const struct placements *placements;
	const struct survey *survey;
	const struct finding *finding;
	struct complaint complaint;

	struct load loads[MAX_LOADS]; /* the worst victim is the first */
	int nr_loads;
	double *others; /* by CPU, what all that is not a load took */

	struct cpuset victim_cores;
	struct cpuset roaming; /* where a thread with no affinity of its own may run */
	struct cpuset
		quiet; /* the cores, the victims' aside, that were busy for little of the time */
	struct cpuset claimed; /* those that somebody is pinned to, or that the kubelet keeps */
	struct cpuset free;    /* quiet, and not claimed */
};

#define for_each_load(load, layout)                                  \
	for (__typeof__(&(layout)->loads[0]) load = (layout)->loads; \
	     load < (layout)->loads + (layout)->nr_loads; load++)

struct layout *layout_new(const struct report *report, const struct finding *finding);
void layout_free(struct layout *layout);

/* Whether an actor handles received packets, or is a kworker that no CPU has to itself. */
bool is_receiving(const struct actor *actor);
bool is_unbound_worker(const struct actor *actor);

/* The load that takes @actor along when it moves, or NULL. */
const struct load *layout_load_of(const struct layout *layout, const struct actor *actor);

/* The first load of a kind, or NULL. */
const struct load *layout_first(const struct layout *layout, enum load_kind kind);

/* The CPUs that the workload wants. */
double own_demand(const struct layout *layout);

/* Whether a load is of the workload itself. */
bool load_is_own(const struct layout *layout, const struct load *load);

/* Whether somebody has kept a load to one core, by its affinity or its cpuset. */
bool load_is_pinned(const struct layout *layout, const struct load *load);

static inline bool load_is_realtime(const struct load *load)
{
	return policy_is_realtime(load->policy);
}

/* A deadline thread has a runtime of its own, whatever the real-time budget is. */
static inline bool load_has_own_budget(const struct load *load)
{
	return load->policy == POLICY_DEADLINE ||
	       (load->actor && load->actor->policy == POLICY_DEADLINE);
}

static inline bool load_is_in(const struct load *load, const char *cgroup)
{
	return load->placement && cgroup_is_under(placement_cpu_cgroup(load->placement), cgroup);
}

/* The thread whose cgroup stands for the victims', or NULL if nothing was read of any. */
const struct placement *layout_victim_placement(const struct layout *layout);

#endif
