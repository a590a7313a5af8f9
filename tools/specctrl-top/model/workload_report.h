/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload's times, summed over the CPUs in scope: for each thread, for each CPU, and in all. */
#ifndef MODEL_WORKLOAD_REPORT_H
#define MODEL_WORKLOAD_REPORT_H

#include "model/thread_group.h"
#include "model/workload.h"

/* Sharing a core, waiting or interrupts make neighbours noisy at this part of the running time. */
#define NOISY 0.2

#define MAX_THREADS_REPORTED 1000
#define MAX_VICTIMS	     20
#define MAX_HURTS	     12

/* The time that a tenant spent beside another, or behind it, or behind an interrupt or a budget. */
struct hurt {
	const struct thread_group *victim;
	enum thread_state state;
	const struct actor *culprit;
	struct span ns;
};

struct workload_cpu {
	struct sums sums; /* a thread that may have run here counts towards the maximum */
	const struct actor
		*top_thread; /* the thread that was most exposed here, or else ran most */
	double top_thread_exposed_ns, top_thread_ran_ns;
};

struct workload_report {
	const struct workload_time *time; /* the account's, which has the actors too */
	struct cpuset scope;
	enum answer any_cpu_is_in_scope;
	size_t nr_threads; /* at least */
	struct thread_groups whole;
	const struct thread_group *all; /* the one group of that */
	struct sums judged; /* the same, less any threads that asked to wait and were not named */

	/* The first @nr_reported are the victims and those that ran longest, by running time. */
	struct thread_groups threads;
	size_t nr_reported;
	struct span other_ns; /* for which the rest ran, with those that have no name */

	/* Processes, of which the first @nr_victims are those that lost most, the worst first. */
	struct thread_groups processes;
	size_t nr_victims;

	/* The victims first, and then by running time. Empty if no actor has a tenant. */
	struct thread_groups tenants;
	struct hurt hurts[MAX_HURTS]; /* the worst first */
	size_t nr_hurts;

	struct workload_cpu *cpus;
	struct cpuset ran_on;  /* or may have */
	struct cpuset last_on; /* those of its threads that did not run, too */

	/* Whether each kind of exposure is enough to count, and the most that one CPU had of it. */
	enum answer suffers[NR_FIGURES];
	double worst_ns[NR_FIGURES];

	/* Whether it shared its cores, waited, was interrupted or stalled, enough to matter. */
	enum answer noisy;
	const struct thread_group *worst; /* if so, the thread that lost most, or else @all */
	size_t nr_contended;		  /* the threads that did */

	enum answer noisy_in_sight;	/* the same, but for what a hypervisor may hide */
	bool lost_to_steal;		/* enough to keep it from being quiet */
	const struct episode *incident; /* its worst, if only that makes it noisy; or NULL */
	double steal_ns;		/* that a hypervisor took from the CPUs where it ran */
};

/* Whether the time of a row of @cpu, which may be ANY_CPU, is in scope. */
static inline enum answer workload_scope_has(const struct workload_report *workload, int cpu)
{
	return cpu == ANY_CPU ? workload->any_cpu_is_in_scope :
				answer(cpuset_has(&workload->scope, cpu));
}

/* The greatest of the times for which it surely shared a core, waited, or was interrupted. */
static inline double contended_ns(const struct thread_group *thread)
{
	const struct span *ns = thread->sums.ns;

	return fmax(fmax(ns[FIGURE_SHARED].min, ns[FIGURE_WAITED].min), ns[FIGURE_INTERRUPTED].min);
}

/* Copies those of the longest stalls that are in scope, the longest first. Returns how many. */
int workload_stalls(const struct workload_report *workload,
		    const struct stall *stalls[MAX_STALLS_REPORTED]);

void workload_report_free(struct workload_report *workload);

#endif
