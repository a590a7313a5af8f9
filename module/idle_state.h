/* SPDX-License-Identifier: GPL-2.0-only */
/* A cpuidle state is known by its enter function: its flags do not say what it does to IBRS. */
#ifndef SPECCTRL_IDLE_STATE_H
#define SPECCTRL_IDLE_STATE_H

#include <linux/cpuidle.h>
#include <linux/kallsyms.h>
#include <linux/string.h>

typedef int (*idle_enter_t)(struct cpuidle_device *dev, struct cpuidle_driver *drv, int index);

/* The name of the function around @address, without its module or a compiler's suffix. */
static inline const char *function_name(char name[KSYM_SYMBOL_LEN], const void *address)
{
	sprint_symbol_no_offset(name, (unsigned long)address);
	name[strcspn(name, " .")] = '\0';
	return name;
}

static inline bool function_is(const void *address, const char *wanted)
{
	char name[KSYM_SYMBOL_LEN];

	return !strcmp(function_name(name, address), wanted);
}

#endif
