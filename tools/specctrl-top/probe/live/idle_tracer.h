/* SPDX-License-Identifier: GPL-2.0-only */
/* The BPF tracer on cpu_idle: loading it, telling it whom to watch, and reading its sums. */
#ifndef PROBE_LIVE_IDLE_TRACER_H
#define PROBE_LIVE_IDLE_TRACER_H

#include "model/sample.h"

struct kernel_state;
struct idle_tracer;

/*
 * Loads it, and attaches it unless another specctrl-top has one on @cpus. NULL leaves the reason in
 * @status. @kernel may be NULL.
 */
struct idle_tracer *idle_tracer_start(const struct kernel_state *kernel, const struct cpuset *cpus,
				      struct source_status *status);
void idle_tracer_stop(struct idle_tracer *tracer);

/* Follows @machine's pairing. A CPU that is new to @cpus and stays silent is woken, once. */
void idle_tracer_set_cpus(struct idle_tracer *tracer, const struct machine *machine,
			  const struct cpuset *cpus);

void idle_tracer_sample(struct idle_tracer *tracer, struct sample *sample);

/* The descriptor of the map that has a slot for each possible CPU; -1 for a NULL @tracer. */
int idle_tracer_map(const struct idle_tracer *tracer);

/* A number that changes whenever @cpu enters or leaves idle. */
uint32_t idle_tracer_events(const struct idle_tracer *tracer, int cpu);

/* Whether @cpu has neither entered nor left idle since idle_tracer_sample(). */
bool idle_tracer_unmoved(const struct idle_tracer *tracer, int cpu);

#endif
