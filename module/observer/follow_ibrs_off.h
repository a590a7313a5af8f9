/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows ibrs_off.ko as it comes and goes, without holding on to it. */
#ifndef SPECCTRL_FOLLOW_IBRS_OFF_H
#define SPECCTRL_FOLLOW_IBRS_OFF_H

#include <linux/rcupdate.h>

#include "../coverage.h"

extern const struct coverage __rcu *ibrs_off_coverage;

/* Gives the CPUs that ibrs_off.ko covers, if @enter is its function. Preemption must be off. */
static __always_inline const struct cpumask *ibrs_off_cpus(idle_enter_t enter)
{
	const struct coverage *coverage = rcu_dereference_sched(ibrs_off_coverage);

	return coverage && coverage->enter == enter ? &coverage->cpus : NULL;
}

int ibrs_off_follow(void);
void ibrs_off_unfollow(void);

#endif
