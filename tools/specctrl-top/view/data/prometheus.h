/* SPDX-License-Identifier: GPL-2.0-only */
/* Prometheus's text format. Series may be added, but never renamed or given a new meaning. */
#ifndef VIEW_DATA_PROMETHEUS_H
#define VIEW_DATA_PROMETHEUS_H

#include <stdio.h>

#include "model/report.h"

enum total_id {
	TOTAL_MEASURED,
	TOTAL_BUSY,
	TOTAL_EXPOSED_MIN,
	TOTAL_EXPOSED_MAX,
	TOTAL_SHARED_MIN,
	TOTAL_SHARED_MAX,
	NR_TOTALS
};

#define NR_STALL_LENGTHS 6

/* Seconds so far, by CPU. It starts out zeroed. */
struct totals {
	double (*cpus)[NR_TOTALS];
	int nr_cpus;
	struct sums workload; /* in nanoseconds */
	double stalls[NR_STALL_LENGTHS];
};

void totals_add(struct totals *totals, const struct report *report);
void totals_free(struct totals *totals);

/* The counters are @totals, and the gauges tell of @report, the latest. */
void prometheus_print(const struct report *report, const struct totals *totals, bool per_cpu,
		      FILE *out);

#endif
