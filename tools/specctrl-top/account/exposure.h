/* SPDX-License-Identifier: GPL-2.0-only */
/* From what each CPU did, to what it suffered from its siblings. */
#ifndef ACCOUNT_EXPOSURE_H
#define ACCOUNT_EXPOSURE_H

#include "account/account.h"
#include "account/residency.h"

/* Works out which online CPUs must, or may, have one of the unpaired CPUs for a sibling. */
void exposure_find_hidden_siblings(struct account *interval);

void exposure_add(struct account *interval, const struct residency *residencies);

/* Whether an offline sibling of @cpu holds legacy IBRS. Adds those that may to @holders. */
enum answer exposure_offline_holders(const struct account *interval, int cpu,
				     struct cpuset *holders);

/* Whether a CPU's register has IBRS set (YES) or clear (NO) against the kernel's will. */
enum answer exposure_drift(const struct account *interval, int cpu);

#endif
