/* SPDX-License-Identifier: GPL-2.0-only */
/* Where there is no thread tracer: bounds on how long threads ran, from two looks at /proc. */
#ifndef PROBE_LIVE_PROC_SCAN_TIMES_H
#define PROBE_LIVE_PROC_SCAN_TIMES_H

#include "probe/live/proc_scan.h"

void proc_scan_times(struct workload_time *workload, const struct proc_scan *before,
		     const struct proc_scan *after, const struct machine *machine,
		     double interval_ns);

#endif
