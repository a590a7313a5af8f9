/* SPDX-License-Identifier: GPL-2.0-only */
/* What measure prints: a line a round, then the comparison, in words or as JSON. */
#ifndef VIEW_MEASUREMENT_H
#define VIEW_MEASUREMENT_H

#include <stdio.h>

#include "advise/comparison.h"
#include "lib/cpuset.h"

enum metric {
	METRIC_LOOP,
	METRIC_RUN_TIME,
	METRIC_PRINTED,
};

struct measurement {
	int cpu;
	struct cpuset siblings;
	enum metric metric;
	struct pair *pairs;
	size_t done, planned;
};

/* Of the pair that is under way. */
void measurement_print_round(const struct measurement *measurement, enum side side, FILE *out);

void measurement_print(const struct measurement *measurement, const struct comparison *comparison,
		       FILE *out);
void measurement_print_json(const struct measurement *measurement,
			    const struct comparison *comparison, FILE *out);

#endif
