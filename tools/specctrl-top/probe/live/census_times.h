/* SPDX-License-Identifier: GPL-2.0-only */
/* Where there is no thread tracer: bounds on how long threads ran, from two looks at /proc. */
#ifndef PROBE_LIVE_CENSUS_TIMES_H
#define PROBE_LIVE_CENSUS_TIMES_H

#include "probe/live/census.h"

void census_times(struct workload_time *workload, const struct census *before,
		  const struct census *after, const struct machine *machine, double interval_ns);

#endif
