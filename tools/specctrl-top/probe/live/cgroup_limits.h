/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading cgroups' cpusets, quotas and weights, under v1 or v2. It disturbs no CPU. */
#ifndef PROBE_LIVE_CGROUP_LIMITS_H
#define PROBE_LIVE_CGROUP_LIMITS_H

#include "model/machine.h"
#include "model/placement.h"
#include "probe/root.h"

/* Reads what the thread's cpusets allow. @cgroup is its path in their hierarchy. */
void placement_read_cpusets(struct placement *placement, struct root *root,
			    const struct machine *machine, const char *cgroup);

/* Counts what else is in the placement's group. Its cost grows with that group. */
void placement_read_members(struct placement *placement, struct root *root);

/* Adds the quotas of @cgroup and of those above it, unless they are there. */
void placements_read_quotas(struct placements *placements, struct root *root, const char *cgroup);

#endif
