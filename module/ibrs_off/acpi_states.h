/* SPDX-License-Identifier: GPL-2.0-only */
/* Only the firmware's table says how acpi_idle enters a state, and that table can change. */
#ifndef SPECCTRL_ACPI_STATES_H
#define SPECCTRL_ACPI_STATES_H

#include <linux/cpuidle.h>

#if IS_ENABLED(CONFIG_ACPI_PROCESSOR)

/* Finds the state's MWAIT hint, or returns why the state must be left alone. */
const char *acpi_state_hint(const struct cpuidle_driver *drv, int index, u32 *hint);

/* Calls @rebuilt, in process context, after acpi_idle has rewritten its states. */
int acpi_states_follow(void (*rebuilt)(void));
void acpi_states_unfollow(void);

#else

static inline const char *acpi_state_hint(const struct cpuidle_driver *drv, int index, u32 *hint)
{
	return "this kernel has no ACPI processor driver";
}

static inline int acpi_states_follow(void (*rebuilt)(void))
{
	return 0;
}

static inline void acpi_states_unfollow(void)
{
}

#endif
#endif
