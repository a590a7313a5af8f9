/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding a workload's threads in /proc, which disturbs no CPU. */
#ifndef PROBE_LIVE_PROC_SCAN_H
#define PROBE_LIVE_PROC_SCAN_H

#include "probe/live/cgroup_selection.h"
#include "probe/live/task.h"
#include "thread_selection.h"

/* The selectors, as the thread tracer has them. */
struct proc_scan_rules {
	struct thread_selection selection;
	const struct workload_selectors *selectors;
	struct cgroups *cgroups;
	uint8_t *marks;
	bool wants_schedules;
};

struct scanned_thread {
	struct task task;
	struct schedule schedule;
	char process_comm[16];
	char *cgroup;
	int only_cpu; /* that it is allowed, or ANY_CPU */
	uint64_t time_ns;
};

struct proc_scan {
	uint64_t time_ns;
	uint64_t boot_ticks;		/* the same moment, as births are dated */
	struct scanned_thread *members; /* by TID */
	size_t nr_members;
	size_t nr_threads;	/* with those that were not kept as members */
	struct task *processes; /* by pid: those whose threads are all members */
	size_t nr_processes;
	struct cpuset pinned, allowed;
};

/* Also marks the descendants of marked processes. */
void proc_scan_take(struct proc_scan *scan, const struct proc_scan_rules *rules, struct root *root,
		    const struct machine *machine);
void proc_scan_free(struct proc_scan *scan);

/* These return NULL for one that is not there. A thread's id may since have gone to another. */
const struct scanned_thread *proc_scan_thread(const struct proc_scan *scan,
					      const struct task *task);
const struct task *proc_scan_process(const struct proc_scan *scan, const struct task *process);

/* Returns its index. */
int proc_scan_add_actor(struct thread_table *times, const struct scanned_thread *member);

#endif
