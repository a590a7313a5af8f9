/* SPDX-License-Identifier: GPL-2.0-only */
/* CPUs and their cores as a saved lscpu or cpuinfo lists them, for a report that lacks sysfs. */
#ifndef PROBE_SAVED_CPU_LISTS_H
#define PROBE_SAVED_CPU_LISTS_H

#include "model/machine.h"
#include "probe/root.h"

/* Sets the online CPUs and adds to the present ones. Returns false if there is no such list. */
bool read_lscpu_cpus(struct machine *machine, struct root *root);

/* Adds to the present CPUs. People paste the first few processors, so this is never all of them. */
void read_cpuinfo_cpus(struct machine *machine, struct root *root);

/* Pairs the CPUs whose topology folders were left out. */
void read_listed_cores(struct machine *machine, struct root *root);

#endif
