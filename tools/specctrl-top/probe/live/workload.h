/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the CPUs that the processes of -p use, and their busiest thread on each. */
#ifndef PROBE_LIVE_WORKLOAD_H
#define PROBE_LIVE_WORKLOAD_H

#include "model/selectors.h"
#include "probe/live/task.h"

struct workload {
	struct cpuset allowed; /* where any of its threads may run */
	struct cpuset cpus;    /* where they are pinned, or were seen to run */
	struct task *tasks;
	size_t nr_tasks;
};

/* Fails with EX_USAGE if one of the processes does not exist. */
void workload_start(struct workload *workload, struct root *root, const struct machine *machine,
		    const struct workload_selectors *selectors);

/* Adds the CPUs that it has run on since, and names its threads in @sample. */
void workload_finish(struct workload *workload, struct root *root, struct sample *sample);

#endif
