/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums a workload's table into a report on it. */
#ifndef ADVISE_WORKLOAD_SUMS_H
#define ADVISE_WORKLOAD_SUMS_H

#include "model/report.h"

/*
 * Gives @report its workload, of the time on the CPUs of @scope. Nothing is judged or sorted yet.
 */
void sum_workload(struct report *report, const struct cpuset *scope);

#endif
