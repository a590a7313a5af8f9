/* SPDX-License-Identifier: GPL-2.0-only */
/* What a throttled workload would need of its quota. */
#ifndef ADVISE_FIXES_QUOTA_NEED_H
#define ADVISE_FIXES_QUOTA_NEED_H

#include "advise/fixes/layout.h"

/* The tightest of the victim's quotas that have been reached, or NULL. */
const struct quota *reached_quota(const struct layout *layout);

/* Whether a quota held @load back, or may have. */
bool quota_holds_back(const struct layout *layout, const struct load *load);

/* The whole CPUs that the threads under @quota take while they are all at work. */
double cpus_at_peak(const struct layout *layout, const struct quota *quota);

/* The CPUs that they took on average. */
double cpus_on_average(const struct layout *layout, const struct quota *quota);

/* Whether no quota would hold @load back once @fix is made. */
bool quota_is_enough(const struct layout *layout, const struct fix *fix, const struct load *load);

#endif
