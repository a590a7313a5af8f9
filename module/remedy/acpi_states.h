/* SPDX-License-Identifier: GPL-2.0-only */
/* What acpi_idle's states really are: only the firmware's table says, and it can change. */
#ifndef SPECCTRL_ACPI_STATES_H
#define SPECCTRL_ACPI_STATES_H

#include <linux/cpuidle.h>

#if IS_ENABLED(CONFIG_ACPI_PROCESSOR)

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
