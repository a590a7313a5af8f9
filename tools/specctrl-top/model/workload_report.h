/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload's times, summed over the CPUs in scope: for each thread, for each CPU, and in all. */
#ifndef MODEL_WORKLOAD_REPORT_H
#define MODEL_WORKLOAD_REPORT_H

#include "model/workload.h"

/* Sharing a core, or waiting for one, for this part of the running time makes neighbours noisy. */
#define NOISY 0.2

struct sums {
	struct span ns[NR_FIGURES];
};

void sums_add(struct sums *sums, enum figure figure, struct span ns);
void sums_add_all(struct sums *sums, const struct sums *more);

/* The time beside one actor, or that one interrupt took. */
struct actor_time {
	const struct actor *actor;
	struct span ns;
};

struct actor_times {
	struct actor_time *list; /* the largest first */
	size_t count;
};

struct thread_report {
	const struct actor *actor; /* NULL for the whole workload */
	struct sums sums;
	struct actor_times beside, interrupts;
	int *cpus; /* where it is known to have run */
	size_t nr_cpus;
};

struct workload_cpu {
	struct sums sums; /* a thread that may have run here counts towards the maximum */
	const struct actor
		*top_thread; /* the thread that was most exposed here, or else ran most */
	double top_thread_exposed_ns, top_thread_ran_ns;
};

#define MAX_THREADS_REPORTED 1000

struct workload_report {
	const struct workload_time *time; /* the account's, which has the actors too */
	size_t nr_threads;		  /* at least */
	struct thread_report all;
	struct thread_report *threads; /* those that ran longest, first */
	size_t nr_summed, nr_reported; /* all that have a name, and the first of those */
	struct span other_ns;	       /* for which the rest ran */

	struct workload_cpu *cpus;
	struct cpuset ran_on;  /* or may have */
	struct cpuset last_on; /* those of its threads that did not run, too */

	/* Whether each kind of exposure is enough to count, and the most that one CPU had of it. */
	enum answer suffers[NR_FIGURES];
	double worst_ns[NR_FIGURES];

	enum answer noisy; /* it shared its cores, or waited for them, enough to matter */
	const struct thread_report *worst; /* if so, the thread that did most, or else @all */
	size_t nr_crowded;		   /* the threads that did */
	double steal_ns;		   /* that a hypervisor took from the CPUs where it ran */
};

/* The greater of the time for which it surely shared a core and that for which it waited. */
static inline double crowded_ns(const struct thread_report *thread)
{
	return fmax(thread->sums.ns[FIGURE_SHARED].min, thread->sums.ns[FIGURE_WAITED].min);
}

void workload_report_free(struct workload_report *workload);

#endif
