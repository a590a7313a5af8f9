/* SPDX-License-Identifier: GPL-2.0-only */
/* A cpuidle state is known by its enter function: its flags do not say what it does to IBRS. */
#ifndef SPECCTRL_ENTER_FUNCTION_H
#define SPECCTRL_ENTER_FUNCTION_H

#include <linux/cpuidle.h>
#include <linux/kallsyms.h>
#include <linux/kernel.h>
#include <linux/string.h>

typedef int (*idle_enter_t)(struct cpuidle_device *dev, struct cpuidle_driver *drv, int index);

enum enter_kind {
	ENTER_UNKNOWN,
	ENTER_MWAIT,	     /* a bare MWAIT, with interrupts off */
	ENTER_MWAIT_IRQS_ON, /* the same with interrupts on */
	ENTER_MWAIT_NO_IBRS, /* clears IBRS around its MWAIT while SMT is active */
	ENTER_ACPI,	     /* MWAIT, HLT or an I/O port, as the firmware says */
};

/* Gives the name of the function around @address, without its module or a compiler's suffix. */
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

/* These functions are static, so another driver may have one of the same name. */
static inline enum enter_kind enter_kind_of(const char *driver, idle_enter_t enter)
{
	static const struct {
		const char *driver;
		const char *function;
		enum enter_kind kind;
	} known[] = {
		{ "intel_idle", "intel_idle", ENTER_MWAIT },
		{ "intel_idle", "intel_idle_irq", ENTER_MWAIT_IRQS_ON },
		{ "intel_idle", "intel_idle_ibrs", ENTER_MWAIT_NO_IBRS },
		{ "acpi_idle", "acpi_idle_enter", ENTER_ACPI },
	};
	int i;

	for (i = 0; i < ARRAY_SIZE(known); i++) {
		if (!strcmp(driver, known[i].driver) && function_is(enter, known[i].function))
			return known[i].kind;
	}
	return ENTER_UNKNOWN;
}

#endif
