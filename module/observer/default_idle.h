/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Outside cpuidle the kernel traces its polling loop as state 0 and default idle as state 1,
 * also while a driver with such states is loaded. These tell them apart, inside the idle probe.
 */
#ifndef SPECCTRL_DEFAULT_IDLE_H
#define SPECCTRL_DEFAULT_IDLE_H

#include <linux/percpu.h>
#include <linux/thread_info.h>

struct call_site {
	unsigned long key;
	bool is_default;
};

DECLARE_PER_CPU(struct call_site, state1_site);

void default_idle_identify(unsigned long key);

/* The idle loop drops this flag before it calls cpuidle, and keeps it for its own polling. */
static __always_inline bool in_idle_poll(void)
{
	return test_thread_flag(TIF_POLLING_NRFLAG);
}

/* The idle task reaches each call site at a fixed depth, so one look at a site is enough. */
static __always_inline bool in_default_idle(void)
{
	unsigned long key = current_stack_pointer ^ _RET_IP_;

	if (unlikely(key != __this_cpu_read(state1_site.key)))
		default_idle_identify(key);
	return __this_cpu_read(state1_site.is_default);
}

#endif
