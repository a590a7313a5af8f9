/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the moments at which a clock and a calendar showed a time that was typed. */
#ifndef RUN_CALENDAR_H
#define RUN_CALENDAR_H

#include "run/options.h"

/* They are in nanoseconds since 1970, in order, and each is there once. */
struct moments {
	double *ns;
	size_t count;
};

void moments_add(struct moments *moments, double ns);

/*
 * Adds those between @from_ns and @to_ns, and within a day or two of them. A time with a whole date
 * is added wherever it lies. It comes twice on the night that summer time ends.
 */
void calendar_find(struct moments *moments, const struct time_option *time, double from_ns,
		   double to_ns);

/* Whether both are on one day, in the local zone. */
bool calendar_same_day(double a_ns, double b_ns);

#endif
