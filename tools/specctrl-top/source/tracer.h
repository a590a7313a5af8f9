/* SPDX-License-Identifier: GPL-2.0-only */
/* The BPF tracer on cpu_idle: loading it, telling it whom to watch, and reading its sums. */
#ifndef SOURCE_TRACER_H
#define SOURCE_TRACER_H

#include "source/sample.h"

struct peek;
struct tracer;

/* Loads and attaches it. NULL leaves the reason in @status. @peek may be NULL. */
struct tracer *tracer_start(const struct peek *peek, struct source_status *status);
void tracer_stop(struct tracer *tracer);

/* Follows @machine's pairing. A CPU that is new to @cpus and stays silent is woken, once. */
void tracer_watch(struct tracer *tracer, const struct machine *machine, const struct cpuset *cpus);

void tracer_sample(struct tracer *tracer, struct sample *sample);

/* Whether @cpu has neither entered nor left idle since tracer_sample(). */
bool tracer_unmoved(const struct tracer *tracer, int cpu);

#endif
