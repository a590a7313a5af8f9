// SPDX-License-Identifier: GPL-2.0-only
/* Copies the driver's table without cpuidle's lock, which cannot be had without waking CPUs. */
#include <linux/rcupdate.h>

#include "driver.h"

void idle_driver_get(struct idle_driver *copy)
{
	const struct cpuidle_driver *drv;
	unsigned int i;

	*copy = (struct idle_driver){ .name = "none" };

	/* A driver's module is freed a grace period after it unregisters. */
	rcu_read_lock();
	drv = cpuidle_get_driver();
	if (drv) {
		copy->id = drv;
		strscpy(copy->name, drv->name, sizeof(copy->name));
		copy->count = clamp(READ_ONCE(drv->state_count), 0, CPUIDLE_STATE_MAX);
	}
	for (i = 0; i < copy->count; i++) {
		const struct cpuidle_state *state = &drv->states[i];
		char *name = copy->states[i].name;

		/* acpi_idle empties the names while it rebuilds its states. */
		if (strscpy(name, state->name, CPUIDLE_NAME_LEN) == 0)
			snprintf(name, CPUIDLE_NAME_LEN, "state%u", i);
		strreplace(name, ' ', '_');
		copy->states[i].enter = READ_ONCE(state->enter);
		copy->states[i].polls = state->flags & CPUIDLE_FLAG_POLLING;
	}
	rcu_read_unlock();
}
