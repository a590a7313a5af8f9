/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading cgroups' quotas and weights, under v1 or v2. It disturbs no CPU. */
#ifndef PROBE_LIVE_CGROUP_QUOTAS_H
#define PROBE_LIVE_CGROUP_QUOTAS_H

#include "model/placement.h"
#include "probe/root.h"

/* Adds the quotas of @cgroup and of those above it, unless they are there. */
void placements_read_quotas(struct placements *placements, struct root *root, const char *cgroup);

#endif
