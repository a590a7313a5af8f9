/* SPDX-License-Identifier: GPL-2.0-only */
/* CPUs and their cores as a saved lscpu or cpuinfo lists them, for a report that lacks sysfs. */
#ifndef PROBE_SAVED_CPU_LISTS_H
#define PROBE_SAVED_CPU_LISTS_H

#include "model/machine.h"
#include "probe/root.h"

/* Adds to the present CPUs. Returns whether it could tell which of them are online. */
bool read_listed_cpus(struct machine *machine, struct root *root);

/* Pairs the CPUs that sysfs has left unpaired. */
void read_listed_cores(struct machine *machine, struct root *root);

#endif
