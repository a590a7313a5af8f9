/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows ibrs_off.ko as it comes and goes, without holding on to it. */
#ifndef SPECCTRL_REMEDY_H
#define SPECCTRL_REMEDY_H

#include <linux/rcupdate.h>

#include "../coverage.h"

extern const struct coverage __rcu *remedy_coverage;

/* What ibrs_off.ko covers, if @enter is its function. Valid while preemption is off. */
static __always_inline const struct cpumask *remedy_cpus(idle_enter_t enter)
{
	const struct coverage *coverage = rcu_dereference_sched(remedy_coverage);

	return coverage && coverage->enter == enter ? &coverage->cpus : NULL;
}

int remedy_follow(void);
void remedy_unfollow(void);

#endif
