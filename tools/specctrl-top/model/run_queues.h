/* SPDX-License-Identifier: GPL-2.0-only */
/* Where threads waited for a CPU, by the kernel's own counters. That needs no tracer. */
#ifndef MODEL_RUN_QUEUES_H
#define MODEL_RUN_QUEUES_H

#include "model/report.h"

struct run_queues {
	int count; /* of the CPUs for which threads waited long enough to matter */
	int cpu;   /* the worst, or -1 if the counter is of the whole machine */
	double ns; /* that threads waited there, in all */
};

struct run_queues find_run_queues(const struct report *report);

#endif
