/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a finding about a workload's threads rests on: who suffered, beside whom, and where else is
 * room.
 */
#ifndef MODEL_CONTENTION_H
#define MODEL_CONTENTION_H

#include "model/workload_report.h"

/* So many of each are kept, the worst first. A fix has a step for each. */
#define MAX_CONTENDERS 12

struct contention {
	/* The thread that suffered most, or the whole workload where no one thread was busy. */
	const struct thread_group *worst;
	size_t nr_threads; /* that suffered */

	const struct thread_group *threads[MAX_CONTENDERS];
	const struct actor
		*neighbours[MAX_CONTENDERS]; /* the culprits: beside them, or ahead of them */
	int nr_kept, nr_neighbours;
	const struct actor
		*spawning_parent; /* the one of those that stands for its short-lived children */

	struct cpuset free;    /* the CPUs of the free cores on the victim's NUMA node */
	struct cpuset claimed; /* those that would be, but that somebody is pinned to or keeps */
	bool machine_is_full;
	bool would_harm;		   /* a fix was refused for what it would do to others */
	double demand;			   /* the CPUs that the workload wants */
	const struct placement *placement; /* of the worst thread, or of one that stands for all */
	bool tells_of_load; /* that is all that it says, and no other finding need say it again */
	const struct quota *quota; /* that holds the worst back, where one was read */
};

/* Whether @thread is the victims' own: of their tenant, and not of another. */
bool contention_is_own(const struct contention *contention, const struct workload_time *workload,
		       const struct thread *thread);

#endif
