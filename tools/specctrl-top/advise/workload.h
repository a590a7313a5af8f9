/* SPDX-License-Identifier: GPL-2.0-only */
/* Whose time counts towards a verdict: a workload's where there is one, and else each CPU's. */
#ifndef ADVISE_WORKLOAD_H
#define ADVISE_WORKLOAD_H

#include "advise/noise.h"

/* Sums and judges the account's workload, and narrows @cpus to those that it uses. */
void judge_workload(struct report *report, struct cpuset *cpus);

/*
 * Whether @a, which suffered for @a_ns, is more of a victim than @b. Of two that suffered much
 * alike it is the older, so that they do not change places from one interval to the next.
 */
bool thread_is_worse_off(const struct thread_group *a, double a_ns, const struct thread_group *b,
			 double b_ns);

/* @measure is FIGURE_RAN, FIGURE_SHARED, or one of those that follow it. */
struct span victim_time(const struct report *report, int cpu, enum figure figure);

/* Whether that exposure is enough to count, and enough of it was on @cpu to name it. */
enum answer victim_suffers(const struct report *report, int cpu, enum figure figure);

/* Whether what is not known of @cpu may stand in the way of a verdict. */
bool victim_may_be_doubted(const struct report *report, int cpu);

#endif
