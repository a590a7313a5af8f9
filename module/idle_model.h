/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The idle model of both modules: what the kernel's own idle code does to legacy IBRS. The
 * cpu_idle tracepoint fires before that code clears the bit and after it is restored, so neither
 * the register nor the cache can tell us there.
 */
#ifndef SPECCTRL_IDLE_MODEL_H
#define SPECCTRL_IDLE_MODEL_H

#include <linux/sched/smt.h>

#include "compat.h"
#include "enter_function.h"

enum ibrs_effect {
	KEEPS_IBRS,
	CLEARS_IBRS,
	MAY_CLEAR_IBRS
};

/* The kernel sets IBRS on entry and clears it on the way out. */
static __always_inline bool legacy_ibrs(void)
{
	return boot_cpu_has(X86_FEATURE_KERNEL_IBRS);
}

/* This is the effect of default idle, and of any other path that no rule below speaks of. */
static __always_inline enum ibrs_effect default_effect(void)
{
	return VENDOR_IDLE == VENDOR_IDLE_UNREAD && legacy_ibrs() ? MAY_CLEAR_IBRS : KEEPS_IBRS;
}

/* acpi_idle rewrites a state's description whenever the firmware changes its entry method. */
static __always_inline bool acpi_state_uses_mwait(const struct cpuidle_state *state)
{
	return !__builtin_memcmp(state->desc, "ACPI FFH", 8);
}

static __always_inline enum ibrs_effect kernel_effect(enum enter_kind kind,
						      const struct cpuidle_state *state)
{
	if (kind == ENTER_MWAIT_NO_IBRS && sched_smt_active())
		return CLEARS_IBRS;
	if (VENDOR_IDLE == VENDOR_IDLE_NONE || !legacy_ibrs() ||
	    state->flags & CPUIDLE_FLAG_POLLING)
		return KEEPS_IBRS;
	if (VENDOR_IDLE == VENDOR_IDLE_UNREAD || kind == ENTER_UNKNOWN)
		return MAY_CLEAR_IBRS;

	/* RHEL's patch clears in any MWAIT that has interrupts off, with SMT or without. */
	if (kind == ENTER_MWAIT_IRQS_ON || (kind == ENTER_ACPI && !acpi_state_uses_mwait(state)))
		return KEEPS_IBRS;
	return CLEARS_IBRS;
}

#endif
