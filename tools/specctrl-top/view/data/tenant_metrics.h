/* SPDX-License-Identifier: GPL-2.0-only */
/* Metrics by tenant. Tenants come and go without end, so only so many have series at a time. */
#ifndef VIEW_DATA_TENANT_METRICS_H
#define VIEW_DATA_TENANT_METRICS_H

#include <stdio.h>

#include "model/report.h"

#define MAX_EXPORTED_TENANTS 200

struct tenant_total {
	struct tenant tenant;
	struct sums sums;
	double absent_ns; /* since it last had a thread that ran or waited */
	bool is_victim;
};

/* It starts out zeroed. */
struct tenant_totals {
	struct tenant_total list[MAX_EXPORTED_TENANTS];
	size_t count;
	size_t nr_omitted; /* in the last interval */
};

void tenant_totals_add(struct tenant_totals *totals, const struct report *report);
void tenant_metrics_print(const struct report *report, const struct tenant_totals *totals,
			  FILE *out);

#endif
