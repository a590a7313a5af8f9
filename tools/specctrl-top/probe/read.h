/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of machine_read(), in the order in which they depend on each other. */
#ifndef PROBE_READ_H
#define PROBE_READ_H

#include "probe/gaps.h"

void read_processor(struct machine *machine, struct root *root);
void read_kernel(struct machine *machine, struct root *root);
void read_kernel_features(struct machine *machine, struct root *root);
void read_topology(struct machine *machine, struct root *root);
void read_core_promise(struct machine *machine, struct root *root);
void read_idle_states(struct machine *machine, struct root *root);
void read_cpu_limits(struct machine *machine, struct root *root);
void read_ibrs_off_module(struct ibrs_off_module *module, struct root *root);
void read_tuned(struct machine *machine, struct root *root);
void read_dma_latency(struct machine *machine, struct root *root);
void read_boot_tool(struct machine *machine, struct root *root);
void read_owners(struct machine *machine, struct root *root);

/* As root_read() of proc/cpuinfo, but never the running kernel's. */
char *read_saved_cpuinfo(struct root *root);

#endif
