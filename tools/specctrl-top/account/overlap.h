/* SPDX-License-Identifier: GPL-2.0-only */
/* From what each CPU did, to what it ran beside: its rows, and its exposed and shared time. */
#ifndef ACCOUNT_OVERLAP_H
#define ACCOUNT_OVERLAP_H

#include "account/residency.h"

/* Needs every CPU's own time to be in the account already. @residencies go by CPU. */
void overlap_add(const struct interval *interval, int cpu, const struct residency *residencies);

#endif
