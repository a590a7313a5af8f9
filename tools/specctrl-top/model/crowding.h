/* SPDX-License-Identifier: GPL-2.0-only */
/* What a finding about a workload's threads rests on: who suffered, beside whom, and where else is room. */
#ifndef MODEL_CROWDING_H
#define MODEL_CROWDING_H

#include "model/workload_report.h"

/* So many of each are kept, the worst first. A fix has a step for each. */
#define MOST_CROWDED 12

struct crowding {
	/* The thread that suffered most, or the whole workload where no one thread was busy. */
	const struct thread_report *worst;
	size_t nr_threads; /* that suffered */

	const struct thread_report *threads[MOST_CROWDED];
	const struct actor *neighbours[MOST_CROWDED];
	int nr_kept, nr_neighbours;

	struct cpuset free; /* the CPUs of the free cores on the victim's NUMA node */
	bool machine_is_full;
	const struct quota *quota; /* that holds the worst back, where one was read */
};

#endif
