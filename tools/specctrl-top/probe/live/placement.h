/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading where a thread or an interrupt may run. It disturbs no CPU. */
#ifndef PROBE_LIVE_PLACEMENT_H
#define PROBE_LIVE_PLACEMENT_H

#include "model/machine.h"
#include "model/placement.h"
#include "probe/root.h"

/* Brings up to date all that follows the actor. One that has gone keeps what was last read. */
void placement_read(struct placement *placement, struct root *root, const struct machine *machine);

void placements_read_nodes(struct placements *placements, struct root *root);

#endif
