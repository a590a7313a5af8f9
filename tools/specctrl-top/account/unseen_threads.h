/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Time in which threads were not followed, or other threads were: as in a flight recording from
 * before an upgrade, or where a sample is missing. It widens their bounds.
 */
#ifndef ACCOUNT_UNSEEN_THREADS_H
#define ACCOUNT_UNSEEN_THREADS_H

#include "model/account.h"

/* Says that any thread may have run or waited for @ns more, on any of @cpus. */
void workload_allow_unseen(struct workload_time *workload, double ns, const struct cpuset *cpus);

/* Adds the workload of @later to that of @sum, before their times are. Either may lack one. */
void account_add_workload(struct account *sum, const struct account *later);

#endif
