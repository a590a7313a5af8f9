/* SPDX-License-Identifier: GPL-2.0-only */
/* Where on the machine there is room: by how busy each core was, and by who has a claim on it. */
#ifndef ADVISE_FIXES_CORES_H
#define ADVISE_FIXES_CORES_H

#include "model/report.h"

/* The share of the time for which @cpu ran anything but specctrl itself. */
double cpu_busy(const struct report *report, int cpu);

/* The online CPUs of the cores that were busy for under NOISY of the time. */
struct cpuset quiet_cores(const struct report *report);

/* The CPUs of the cores that a thread is pinned to, or that the kubelet keeps for somebody. */
struct cpuset claimed_cores(const struct report *report);

/* Where a thread with no affinity of its own may run. */
struct cpuset roaming_cpus(const struct report *report);

/* Whether the core of @cpu was quiet. It takes a report that has no workload too. */
bool core_is_free(const struct report *report, int cpu);

/* Sets the finding's free cores, and whether the machine is full. */
void find_free_cores(const struct report *report, struct finding *finding);

/* A sibling of @cpu that may hold legacy IBRS whenever it is idle, or -1. */
int ibrs_sibling_of(const struct report *report, int cpu);

#endif
