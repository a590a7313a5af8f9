// SPDX-License-Identifier: GPL-2.0-only
/* Learns the enter functions of the idle states: by their names, and by seeing them clear IBRS. */
#include <linux/mm.h>

#include "driver_copy.h"
#include "idle_effect.h"

struct known_states known_states __read_mostly;

/* Once is enough, because intel_idle is built in and picks its enter functions at boot. */
void __init idle_effect_init(void)
{
	static struct idle_driver driver __initdata;
	unsigned int i;

	if (!legacy_ibrs())
		return;
	idle_driver_get(&driver);
	for (i = 0; i < driver.count; i++) {
		idle_enter_t enter = driver.states[i].enter;

		known_states.enter[i] = enter;
		known_states.kind[i] = enter_kind_of(driver.name, enter);
		if (known_states.kind[i] == ENTER_MWAIT_NO_IBRS)
			known_states.clearing[i] = enter;
	}
}

/* A CPU's cache was clear while it sat in this state. */
void state_was_seen_to_clear(unsigned int index, idle_enter_t enter)
{
	/* What a module's function does, ibrs_off's above all, varies by CPU and over time. */
	if ((unsigned long)enter < MODULES_VADDR)
		WRITE_ONCE(known_states.clearing[index], enter);
}

bool state_has_cleared(unsigned int index)
{
	return READ_ONCE(known_states.clearing[index]);
}
