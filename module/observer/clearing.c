// SPDX-License-Identifier: GPL-2.0-only
/* Learns which enter functions clear IBRS: by their names, and by seeing them do it. */
#include <linux/pgtable.h>

#include "clearing.h"
#include "driver.h"
#include "mode.h"

struct clearing clearing __read_mostly;

/* Once is enough: intel_idle is built in, and picks its enter functions at boot. */
void __init clearing_detect(void)
{
	struct idle_driver driver;
	unsigned int i;

	if (!legacy_ibrs())
		return;
	clearing.vendor_mwait = kernel_is_rhel() || kernel_is_uek();
	clearing.vendor_default = kernel_is_uek();

	idle_driver_get(&driver);
	for (i = 0; i < driver.count; i++) {
		idle_enter_t enter = driver.states[i].enter;

		if (function_is(enter, "intel_idle_ibrs"))
			clearing.known[i] = enter;
		else if (kernel_is_rhel() && function_is(enter, "intel_idle_irq"))
			clearing.spared = enter;
	}
}

/* A CPU's cache was clear while it sat in this state. */
void clearing_observed(unsigned int index, idle_enter_t enter)
{
	/* What a module's function does, ibrs_off's above all, varies by CPU and over time. */
	if ((unsigned long)enter < MODULES_VADDR)
		WRITE_ONCE(clearing.known[index], enter);
}
