/* SPDX-License-Identifier: GPL-2.0-only */
/* The counters that any user may read: /proc/stat and cpuidle's. */
#ifndef PROBE_LIVE_COUNTERS_H
#define PROBE_LIVE_COUNTERS_H

#include "model/sample.h"
#include "probe/root.h"

void counters_sample_ticks(struct sample *sample, struct root *root);

/* Reads for how long threads have waited for a CPU, where the kernel counts that. */
void counters_sample_waits(struct sample *sample, struct root *root);

/* For when there is no tracer. It takes 20 ms, to learn which sleeps have only just begun. */
void counters_sample_states(struct sample *sample, struct root *root);

#endif
