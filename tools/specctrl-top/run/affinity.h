/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses where we run, as our own time in the kernel would slow the cores that we judge. */
#ifndef RUN_AFFINITY_H
#define RUN_AFFINITY_H

#include <sys/types.h>

#include "model/machine.h"

void affinity_get(struct cpuset *cpus);

/* Moves the thread @tid, or the caller for 0. Returns false if it may use none of @cpus. */
bool affinity_set(pid_t tid, const struct cpuset *cpus);

/* The same for one CPU, but this fails as the next one does. */
void affinity_pin(pid_t tid, int cpu);
__noreturn void affinity_refuse(int cpu);

/* Moves off the isolated CPUs, @victims and the siblings of both, as far as there is room. */
void affinity_keep_away(const struct machine *machine, const struct cpuset *victims);

#endif
