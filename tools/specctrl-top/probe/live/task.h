/* SPDX-License-Identifier: GPL-2.0-only */
/* One thread's files in /proc. Reading them disturbs no CPU. */
#ifndef PROBE_LIVE_TASK_H
#define PROBE_LIVE_TASK_H

#include "model/sample.h"
#include "probe/root.h"

struct task {
	struct thread thread;
	bool runnable;
	bool is_dead;	       /* and not yet reaped */
	bool is_bound;	       /* to its CPUs, by the kernel */
	int cpu;	       /* where it last ran */
	uint64_t ticks;	       /* of CPU time, so far */
	uint64_t reaped_ticks; /* that of the children that its process has waited for */
	uint64_t born;	       /* in ticks since boot */
	int parent;
	bool is_kernel;
	int sched_policy, rt_priority, nice;
};

/* Returns false if the thread is gone. It leaves the speculation controls off. */
bool task_read(struct task *task, struct root *root, int pid, int tid);

/* The same for its first thread, but with the CPU time of all that it has ever had. */
bool task_read_process(struct task *task, struct root *root, int pid);

/* The same for the calling thread, but with no ids. */
bool task_read_self(struct task *task, struct root *root);

/* All that @task tells of its actor. */
struct actor task_actor(const struct task *task);

/* Asks the kernel, which is cheaper than reading a file. Returns false if the thread is gone. */
bool task_affinity(int tid, struct cpuset *cpus);

/* Returns 0 if there is no such thread. */
int task_process_of(struct root *root, int tid);

/* The scheduler's books on a thread. The times are brought up to date by a switch or a tick. */
struct schedule {
	bool has_times, has_migrations;
	uint64_t ran_ns, waited_ns;
	uint64_t arrivals, departures; /* on a CPU, and from it */
	uint64_t sleeps;
	uint64_t migrations;
};

void task_read_schedule(struct schedule *schedule, struct root *root, const struct thread *thread);

/* Its cgroup in each hierarchy. A path is empty if it is not known. */
struct task_cgroups {
	char paths[NR_HIERARCHIES][CGROUP_PATH_SIZE];
};

/* Returns the one that an actor goes by, which is within @cgroups. */
const char *task_read_cgroups(struct task_cgroups *cgroups, struct root *root,
			      const struct thread *thread);

/* The same, for a caller that wants no other. It lasts until the next call. */
const char *task_read_cgroup(struct root *root, const struct thread *thread);

/* Fills in @thread's speculation controls and, unless it is NULL, @allowed. */
bool task_read_status(struct thread *thread, struct root *root, struct cpuset *allowed);

bool task_has_seccomp(struct root *root, const struct thread *thread);

/* The numbers in a folder of /proc: processes, or with @pid that process's threads. */
struct id_list {
	int *ids;
	size_t count;
};

void task_list(struct id_list *list, struct root *root, int pid);

#endif
