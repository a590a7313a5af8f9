/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The settings that a fix for a workload's neighbours would change, as the last sample found them:
 * where the threads and interrupts that mattered most may run, and their cgroups' quotas.
 */
#ifndef MODEL_PLACEMENT_H
#define MODEL_PLACEMENT_H

#include "model/machine.h"
#include "model/survey.h"
#include "model/thread_table.h"

#define KTHREADD 2

struct placement {
	struct actor actor; /* a thread, or a device's interrupt */
	bool gone;
	bool immovable; /* a per-CPU kernel thread, or an interrupt that the kernel manages */
	struct cpuset affinity;
	struct cpuset permitted; /* by its cpuset, beyond which no affinity reaches */

	char limited_by
		[CGROUP_PATH_SIZE]; /* the cgroup that has that cpuset, if it is not the root */

	char cpu_cgroup[CGROUP_PATH_SIZE]; /* its path in the cpu controller's hierarchy */
	long autogroup;			   /* where the scheduler groups it by session; or 0 */

	/* Its group is the cgroup whose cpuset one would change: its tenant's, or else its own. */
	char group[CGROUP_PATH_SIZE], group_folder[CGROUP_FOLDER_SIZE];
	int group_processes, group_threads; /* 0 if they were not counted */
	int group_pinned;		    /* the threads that have an affinity of their own */
	bool has_cpuset;
	struct cpuset group_cpus;      /* its cpuset.cpus, which is empty unless it was set */
	struct cpuset group_permitted; /* by the cpusets above it */

	struct thread ssbd_from; /* the first in its line of parents to have SSBD, or itself */
	bool ssbd_by_seccomp;
};

/* The cpu controller's settings for a thread's cgroup, or for one above that. */
struct quota {
	char cgroup[CGROUP_PATH_SIZE];
	long quota_us; /* 0 for no limit */
	long period_us;
	bool was_reached;		 /* at some time since the cgroup was made */
	char folder[CGROUP_FOLDER_SIZE]; /* empty in a recording that knew only cgroup v2 */
	bool is_v1;
	long weight; /* in the units of its version; 0 if unknown */
	bool has_burst;
	long burst_us;
	bool bars_realtime; /* its threads may not be given such a policy */
};

struct numa_node {
	struct cpuset cpus;
};

#define MAX_PLACEMENTS 64
#define MAX_QUOTAS     128
#define MAX_NODES      1024 /* that Linux can be built for */

struct placements {
	struct placement *list;
	struct quota *quotas;
	struct numa_node *nodes;
	int count, nr_quotas, nr_nodes;
	int irqbalance; /* its pid, or 0 */
	struct survey survey;
};

void placements_copy(struct placements *to, const struct placements *from);
void placements_free(struct placements *placements);

/*
 * These return NULL for one that was not looked at. The second passes over threads that are gone.
 */
const struct placement *placement_of(const struct placements *placements,
				     const struct actor *actor);
const struct placement *placement_of_tid(const struct placements *placements, int tid);

/* The tightest of the quotas over @thread that have been reached, or NULL. */
const struct quota *placements_tightest_quota(const struct placements *placements,
					      const struct actor *thread);

const struct quota *quota_of(const struct placements *placements, const char *cgroup);

/* Whether the kernel ties it to its CPUs, or would refuse it others. */
bool placement_is_immovable(const struct placement *placement);

static inline const char *placement_cpu_cgroup(const struct placement *placement)
{
	return *placement->cpu_cgroup ? placement->cpu_cgroup : placement->actor.cgroup;
}

static inline bool quota_limits(const struct quota *quota, const struct placement *placement)
{
	return *placement_cpu_cgroup(placement) &&
	       cgroup_is_under(placement_cpu_cgroup(placement), quota->cgroup);
}

static inline long quota_default_weight(const struct quota *quota)
{
	return quota->is_v1 ? 1024 : 100;
}

int count_cores(const struct machine *machine, const struct cpuset *cpus);

static inline bool is_within_one_core(const struct machine *machine, const struct cpuset *cpus)
{
	return count_cores(machine, cpus) == 1;
}

/* Takes out of @cpus those that are on another NUMA node than @cpu. */
void placements_keep_node(const struct placements *placements, int cpu, struct cpuset *cpus);

/* To move init, or kthreadd, would move all that the machine starts from then on. */
static inline bool may_move_parent(int pid)
{
	return pid > KTHREADD;
}

#define for_each_quota(quota, placements)                      \
	for (const struct quota *quota = (placements)->quotas; \
	     quota && quota < (placements)->quotas + (placements)->nr_quotas; quota++)

static inline double quota_cpus(const struct quota *quota)
{
	return quota->quota_us ? (double)quota->quota_us / (double)quota->period_us : INFINITY;
}

#endif
