/* SPDX-License-Identifier: GPL-2.0-only */
/* Kernel variables read through BPF: the cache, the running thread, cores, enter functions. */
#ifndef SOURCE_PEEK_CPUS_H
#define SOURCE_PEEK_CPUS_H

#include "source/sample.h"

struct peek;

/* Returns NULL without privilege, or on a kernel whose variables BPF cannot find. */
struct peek *peek_start(void);
void peek_stop(struct peek *peek);

/* Adds what sysfs lacks: the cores of offline CPUs, and the function behind each state. */
void peek_describe(struct peek *peek, struct machine *machine);

/* Notes which thread each CPU is running. The one seen most by the next sample is named there. */
void peek_glance(struct peek *peek);

void peek_sample(struct peek *peek, struct sample *sample);

uint64_t peek_idle_state_field(const struct peek *peek, int cpu);

#endif
