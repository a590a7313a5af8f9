/* SPDX-License-Identifier: GPL-2.0-only */
/* Summing a workload's rows over the CPUs in scope. */
#ifndef ADVISE_WORKLOAD_SUMS_H
#define ADVISE_WORKLOAD_SUMS_H

#include "model/report.h"

/* It has every thread that the account names, and nothing is judged yet. */
struct workload_report *workload_sum(const struct account *account, const struct cpuset *scope);

#endif
