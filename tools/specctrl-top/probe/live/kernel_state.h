/* SPDX-License-Identifier: GPL-2.0-only */
/* Kernel variables read through BPF: the cache, the running thread, cores, enter functions. */
#ifndef PROBE_LIVE_KERNEL_STATE_H
#define PROBE_LIVE_KERNEL_STATE_H

#include "model/sample.h"
#include "probe/root.h"

struct kernel_state;

/* Returns NULL, with a hint in @bpf, without privilege or where BPF cannot find the variables. */
struct kernel_state *kernel_state_start(struct root *root, struct source_status *bpf);
void kernel_state_stop(struct kernel_state *kernel);

/* Adds what sysfs lacks: the cores of offline CPUs, and the function behind each state. */
void kernel_state_describe(struct kernel_state *kernel, struct machine *machine);

/* Notes which thread each CPU is running. The one seen most by the next sample is named there. */
void kernel_state_sample_threads(struct kernel_state *kernel);

void kernel_state_sample(struct kernel_state *kernel, struct sample *sample);

/*
 * The address by which a tracer tells state 1 from the default idle routine. That is worth its
 * cost only where state 1 may clear IBRS; elsewhere, and if @kernel is NULL, this returns 0.
 */
uint64_t kernel_state_idle_state_field(const struct kernel_state *kernel,
				       const struct machine *machine, int cpu);

#endif
