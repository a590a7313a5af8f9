/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding a workload's threads in /proc, which disturbs no CPU. */
#ifndef PROBE_LIVE_CENSUS_H
#define PROBE_LIVE_CENSUS_H

#include "probe/live/cgroups.h"
#include "probe/live/task.h"
#include "thread_selection.h"

/* The selectors, as the thread tracer has them. */
struct census_rules {
	struct thread_selection selection;
	char *cgroup_paths[MAX_SELECTED_NAMES];
	uint8_t *marks;
	bool wants_schedules;
};

struct member {
	struct task task;
	struct schedule schedule;
	char process_comm[16];
	char *cgroup;
	int only_cpu; /* that it is allowed, or ANY_CPU */
	uint64_t time_ns;
};

struct census {
	uint64_t time_ns;
	uint64_t boot_ticks;	/* the same moment, as births are dated */
	struct member *members; /* by TID */
	size_t nr_members;
	size_t nr_threads;	/* with those that were not kept as members */
	struct task *processes; /* by pid: those whose threads are all members */
	size_t nr_processes;
	struct cpuset pinned, allowed;
};

/* Also marks the descendants of marked processes. */
void census_take(struct census *census, const struct census_rules *rules, struct root *root,
		 const struct machine *machine);
void census_free(struct census *census);

/* These return NULL for one that is not there. A thread's id may since have gone to another. */
const struct member *census_member(const struct census *census, const struct task *task);
const struct task *census_process(const struct census *census, const struct task *process);

/* Returns its index. */
int census_add_actor(struct thread_times *times, const struct member *member);

#endif
