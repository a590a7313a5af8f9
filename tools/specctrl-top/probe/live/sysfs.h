/* SPDX-License-Identifier: GPL-2.0-only */
/* The counters that any user may read: /proc/stat and cpuidle's. */
#ifndef PROBE_LIVE_SYSFS_H
#define PROBE_LIVE_SYSFS_H

#include "model/sample.h"
#include "probe/root.h"

void sysfs_sample_ticks(struct sample *sample, struct root *root);

/* For when there is no tracer. It takes 20 ms, to learn which sleeps have only just begun. */
void sysfs_sample_states(struct sample *sample, struct root *root);

#endif
