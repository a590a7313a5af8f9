/* SPDX-License-Identifier: GPL-2.0-only */
/* One thread's files in /proc. Reading them disturbs no CPU. */
#ifndef PROBE_LIVE_TASK_H
#define PROBE_LIVE_TASK_H

#include "model/sample.h"
#include "probe/root.h"

struct task {
	struct thread thread;
	bool runnable;
	int cpu;	/* where it last ran */
	uint64_t ticks; /* of CPU time, so far */
};

/* Returns false if the thread is gone. It leaves the speculation controls off. */
bool task_read(struct task *task, struct root *root, int pid, int tid);

/* Fills in @thread's speculation controls and, unless it is NULL, @allowed. */
bool task_read_status(struct thread *thread, struct root *root, struct cpuset *allowed);

/* The numbers in a folder of /proc: processes, or with @pid that process's threads. */
struct id_list {
	int *ids;
	size_t count;
};

void task_list(struct id_list *list, struct root *root, int pid);

#endif
