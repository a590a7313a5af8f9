/* SPDX-License-Identifier: GPL-2.0-only */
/* How long a CPU ran KVM guests, with IBRS or without. */
#ifndef ACCOUNT_GUEST_TIME_H
#define ACCOUNT_GUEST_TIME_H

#include "account/interval.h"

/* /proc/stat rounds each of two readings down to a tick. */
#define GUEST_SLACK_NS (2 * TICK_NS)

/* For a CPU that was measured, and was busy for @busy_ns. */
struct guest_time guest_time_between(const struct interval *interval, int cpu, double busy_ns);

void guest_time_add(struct guest_time *sum, const struct guest_time *later);

#endif
