/* SPDX-License-Identifier: GPL-2.0-only */
/* -p PID: the CPUs that one process uses, and its busiest thread on each. */
#ifndef PROBE_LIVE_WORKLOAD_H
#define PROBE_LIVE_WORKLOAD_H

#include "probe/live/task.h"

struct workload {
	int pid;
	struct cpuset allowed; /* where any of its threads may run */
	struct cpuset cpus;    /* where they are pinned, or were seen to run */
	struct task *tasks;
	size_t nr_tasks;
};

/* Fails with EX_USAGE if there is no such process. */
void workload_start(struct workload *workload, struct root *root, const struct machine *machine,
		    int pid);

/* Adds the CPUs that it has run on since, and names its threads in @sample. */
void workload_finish(struct workload *workload, struct root *root, struct sample *sample);

#endif
