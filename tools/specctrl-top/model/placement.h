/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The settings that a fix for a workload's neighbours would change, as the last sample found them:
 * where the threads and interrupts that mattered most may run, and their cgroups' quotas.
 */
#ifndef MODEL_PLACEMENT_H
#define MODEL_PLACEMENT_H

#include "lib/cpuset.h"
#include "model/thread_table.h"

struct placement {
	struct actor actor; /* a thread, or a device's interrupt */
	bool gone;
	bool immovable; /* a per-CPU kernel thread, or an interrupt that the kernel manages */
	struct cpuset affinity;
	struct cpuset permitted; /* by its cpuset, beyond which no affinity reaches */

	/* Of the cgroup that cgroup_group() gives. */
	bool has_cpuset;
	struct cpuset group_cpus;      /* its cpuset.cpus, which is empty unless it was set */
	struct cpuset group_permitted; /* by the cpusets above it */

	struct thread ssbd_from; /* the first in its line of parents to have SSBD, or itself */
	bool ssbd_by_seccomp;
};

/* The cpu.max of a throttled thread's cgroup, or of one above that. */
struct quota {
	char cgroup[CGROUP_PATH_SIZE];
	long quota_us; /* 0 for no limit */
	long period_us;
	bool was_reached; /* at some time since the cgroup was made */
};

struct numa_node {
	struct cpuset cpus;
};

#define MAX_PLACEMENTS 64
#define MAX_QUOTAS     64
#define MAX_NODES      1024 /* that Linux can be built for */

struct placements {
	struct placement *list;
	struct quota *quotas;
	struct numa_node *nodes;
	int count, nr_quotas, nr_nodes;
	int irqbalance; /* its pid, or 0 */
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

/* Takes out of @cpus those that are on another NUMA node than @cpu. */
void placements_keep_node(const struct placements *placements, int cpu, struct cpuset *cpus);

/* To move init, or kthreadd, would move all that the machine starts from then on. */
static inline bool may_move_parent(int pid)
{
	return pid > 2;
}

#define for_each_quota(quota, placements)                      \
	for (const struct quota *quota = (placements)->quotas; \
	     quota && quota < (placements)->quotas + (placements)->nr_quotas; quota++)

static inline double quota_cpus(const struct quota *quota)
{
	return quota->quota_us ? (double)quota->quota_us / (double)quota->period_us : INFINITY;
}

#endif
