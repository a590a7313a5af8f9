/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What each family of kernels does with legacy IBRS in idle. Documentation/reference/support.rst
 * lists them.
 */
#ifndef MODEL_KERNEL_FAMILY_H
#define MODEL_KERNEL_FAMILY_H

#include "model/machine.h"

/* The ways in which a CPU can idle, as far as any kernel treats them differently. */
enum idle_path {
	PATH_POLL_STATE,    /* cpuidle's POLL */
	PATH_IDLE_POLL,	    /* idle=poll */
	PATH_DEFAULT_MWAIT, /* outside cpuidle */
	PATH_DEFAULT_HLT,
	PATH_FLAGGED,	 /* intel_idle's own states: those with CPUIDLE_FLAG_IBRS, */
	PATH_IRQ_ENABLE, /* those with CPUIDLE_FLAG_IRQ_ENABLE, */
	PATH_NATIVE,	 /* and the rest */
	PATH_ACPI_MWAIT, /* from _CST, under either driver */
	PATH_OTHER,	 /* HLT and I/O ports, _LPI, and the states of other drivers */
	PATH_OFFLINE,
};

/* The paths that intel_idle.ibrs_off=1 covers. */
#define NATIVE_PATHS (BIT(PATH_FLAGGED) | BIT(PATH_IRQ_ENABLE) | BIT(PATH_NATIVE))

struct kernel_family {
	const char *name; /* of its first release */

	unsigned int clears;	   /* the paths on which it clears IBRS, */
	unsigned int may_clear;	   /* and those on which that is not known */
	bool ignores_smt;	   /* it clears them even while no core has two threads online */
	bool ibrs_only_on_request; /* even on a Skylake */
	/* An interrupt from user mode leaves IBRS clear, even into the idle loop. */
	bool irq_entry_skips_ibrs;

	/* Where the kernel's own files do not say. */
	enum answer has_ibrs_off, has_retbleed_stuff;
	enum answer runs_modules;

	/* Its menu governor takes POLL at a latency limit of 0, though that state is disabled; */
	enum answer polls_at_zero;
	/* and takes the next state at any other limit, however long that state takes to wake. */
	bool takes_c1_above_zero;

	/*
	 * The nearest release from the same vendor that has intel_idle.ibrs_off, if this lacks it.
	 */
	const struct kernel_family *upgrade;
};

const struct kernel_family *kernel_family(const struct machine *machine);

/* Whether the release is known to have the stable fix that keeps menu and teo out of that POLL. */
bool governors_skip_disabled_poll(const struct kernel *kernel);

#endif
