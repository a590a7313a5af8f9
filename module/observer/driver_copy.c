// SPDX-License-Identifier: GPL-2.0-only
/* Copies the driver's table without cpuidle's lock, which cannot be had without waking CPUs. */
#include <linux/rcupdate.h>

#include "driver_copy.h"

void idle_driver_get(struct idle_driver *copy)
{
	const struct cpuidle_driver *drv;
	unsigned int i;

	memset(copy, 0, sizeof(*copy));
	strscpy(copy->name, "none", sizeof(copy->name));

	/* A driver's module is freed a grace period after it unregisters. */
	rcu_read_lock();
	drv = cpuidle_get_driver();
	if (drv) {
		copy->id = drv;
		strscpy(copy->name, drv->name, sizeof(copy->name));
		copy->count = clamp(READ_ONCE(drv->state_count), 0, CPUIDLE_STATE_MAX);
	}
	for (i = 0; i < copy->count; i++) {
		struct cpuidle_state *state = &copy->states[i];

		*state = drv->states[i];
		state->enter = READ_ONCE(drv->states[i].enter);
		state->name[CPUIDLE_NAME_LEN - 1] = '\0';
		/* acpi_idle empties the names while it rebuilds its states. */
		if (!state->name[0])
			snprintf(state->name, CPUIDLE_NAME_LEN, "state%u", i);
		strreplace(state->name, ' ', '_');
	}
	rcu_read_unlock();
}
