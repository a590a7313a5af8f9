/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeping a machine's description up with CPU hotplug. A CPU that is on its way up or down is
 * neither online nor offline, and its files and variables mislead.
 */
#ifndef PROBE_LIVE_HOTPLUG_H
#define PROBE_LIVE_HOTPLUG_H

#include "model/machine.h"
#include "probe/root.h"

/* What tells that CPUs, modules or the idle driver may have changed. */
struct hotplug {
	uint64_t uevents;
};

void hotplug_start(struct hotplug *hotplug, struct root *root);

/*
 * Reads @machine again if it may have changed, once no CPU is on its way. Returns whether it did.
 */
bool hotplug_follow(struct hotplug *hotplug, struct machine *machine, struct root *root);

/* Whether a CPU that is not among those online has no more to do with the kernel either. */
bool hotplug_cpu_is_dead(struct root *root, int cpu);

/* sysfs forgets the core of a CPU that goes offline. This takes it from @old. */
void hotplug_remember_cores(struct machine *machine, const struct machine *old);

#endif
