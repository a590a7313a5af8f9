/* SPDX-License-Identifier: GPL-2.0-only */
/* Where we run. Our own time in the kernel would slow the very cores that we are asked about. */
#ifndef RUN_AFFINITY_H
#define RUN_AFFINITY_H

#include "model/machine.h"

/* For the calling thread. Setting fails if none of the CPUs may be used. */
void affinity_get(struct cpuset *cpus);
bool affinity_set(const struct cpuset *cpus);

/* Moves off the isolated CPUs, @victims and the siblings of both, as far as there is room. */
void affinity_keep_away(const struct machine *machine, const struct cpuset *victims);

#endif
