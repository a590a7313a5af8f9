/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples of a running machine, from whichever sources it and our privilege allow. */
#ifndef PROBE_LIVE_LIVE_H
#define PROBE_LIVE_LIVE_H

#include "model/sample.h"
#include "probe/root.h"

struct workload_sampler;
struct live;

/*
 * Starts the sources on a copy of @machine, for the cores of @cpus, or all of them if that is NULL.
 * With @hardware each sample interrupts those CPUs to read the register.
 */
struct live *live_start(struct root *root, const struct machine *machine, const struct cpuset *cpus,
			bool hardware);
void live_stop(struct live *live);

/* From now on samples have the workload of @workload, which this takes over; or with NULL none. */
void live_follow(struct live *live, struct workload_sampler *workload);

/* Whether samples have sleeps from now on. The first that does has none of them yet. */
void live_trace_sleeps(struct live *live, bool on);

struct sample *live_sample(struct live *live);

/* Called between samples, the more often the better the busiest threads are known. */
void live_sample_running_threads(struct live *live);

#endif
