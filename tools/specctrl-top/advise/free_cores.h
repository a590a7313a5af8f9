/* SPDX-License-Identifier: GPL-2.0-only */
/* Where on the machine there is room, by how busy each core was. */
#ifndef ADVISE_FREE_CORES_H
#define ADVISE_FREE_CORES_H

#include "model/report.h"

bool core_is_free(const struct report *report, int cpu);

/* Sets the finding's free cores, and whether the machine is full. */
void find_free_cores(const struct report *report, struct finding *finding);

/* The CPUs among @permitted to which a neighbour could go. Returns whether there are any. */
bool room_for_neighbour(const struct report *report, const struct finding *finding,
			const struct cpuset *permitted, struct cpuset *cpus);

/* The same for a whole unit, which is left all the room that there is. */
bool room_for_unit(const struct report *report, const struct finding *finding,
		   const struct cpuset *permitted, struct cpuset *cpus);

/* Takes the best core with a CPU among @permitted out of @free. Returns that CPU, or -1. */
int take_free_core(const struct report *report, const struct finding *finding,
		   const struct cpuset *permitted, struct cpuset *free);

/* A sibling of @cpu that may hold legacy IBRS whenever it is idle, or -1. */
int ibrs_sibling_of(const struct report *report, int cpu);

#endif
