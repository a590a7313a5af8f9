/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading cgroups' cpusets and who is in them, under v1 or v2. It disturbs no CPU. */
#ifndef PROBE_LIVE_CGROUP_CPUSETS_H
#define PROBE_LIVE_CGROUP_CPUSETS_H

#include "model/machine.h"
#include "model/placement.h"
#include "probe/root.h"

/* Reads what the thread's cpusets allow. @cgroup is its path in their hierarchy. */
void placement_read_cpusets(struct placement *placement, struct root *root,
			    const struct machine *machine, const char *cgroup);

/* Counts what else is in the placement's group. Its cost grows with that group. */
void placement_read_members(struct placement *placement, struct root *root);

#endif
