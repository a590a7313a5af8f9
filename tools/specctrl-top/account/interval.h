/* SPDX-License-Identifier: GPL-2.0-only */
/* The time between two samples, while its account is being made. */
#ifndef ACCOUNT_INTERVAL_H
#define ACCOUNT_INTERVAL_H

#include "model/account.h"

struct interval {
	const struct sample *before, *after;
	double ns;
	struct idle_model first, last;	 /* of the machine at each end */
	bool same_states, same_ibrs_off; /* at both ends */
	unsigned int polling;		 /* the states in which a CPU polls */
	struct account *account;
	struct epoch *epoch; /* which takes the rows */
};

/* Whether @cpu was online, or offline, at both ends and did not change between them. */
static inline bool interval_is_steady(const struct interval *interval, int cpu)
{
	const struct machine *before = &interval->before->machine;
	const struct machine *after = &interval->after->machine;

	return cpu < before->nr_cpus &&
	       cpuset_has(&before->online, cpu) == cpuset_has(&after->online, cpu) &&
	       before->cpus[cpu].plug_id == after->cpus[cpu].plug_id;
}

static inline bool interval_stayed_offline(const struct interval *interval, int cpu)
{
	return interval_is_steady(interval, cpu) &&
	       !cpuset_has(&interval->after->machine.online, cpu);
}

#endif
