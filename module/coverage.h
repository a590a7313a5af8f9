/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * ibrs_off.ko tells the observer what it covers through the argument of the parameter named below.
 * The observer can find it there before ibrs_off's init runs, with no dependency or reference.
 */
#ifndef SPECCTRL_COVERAGE_H
#define SPECCTRL_COVERAGE_H

#include <linux/cpumask.h>

#include "enter_function.h"

#define COVERAGE_MODULE "ibrs_off"
#define COVERAGE_PARAM	"states"
#define COVERAGE_MAGIC	0x1b250ff1 /* changes with the layout */

/* A CPU in @cpus clears IBRS in every state that has @enter, while SMT is active. */
struct coverage {
	u32 magic;
	idle_enter_t enter;
	struct cpumask cpus;
};

#endif
