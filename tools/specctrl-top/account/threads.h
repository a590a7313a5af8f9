/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload's part of an interval: what its threads' neighbours meant for sharing and for IBRS. */
#ifndef ACCOUNT_THREADS_H
#define ACCOUNT_THREADS_H

#include "account/interval.h"

/* Needs the CPUs' part of the account. Returns NULL unless both samples have a workload. */
struct workload_time *threads_between(const struct interval *interval);

#endif
