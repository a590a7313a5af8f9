/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What an idle state does to legacy IBRS. The tracepoint fires before the state's enter function
 * clears the bit and after it is restored, so neither register nor cache can tell us there.
 */
#ifndef SPECCTRL_CLEARING_H
#define SPECCTRL_CLEARING_H

#include <linux/sched/smt.h>

#include "remedy.h"

enum effect {
	KEEPS_IBRS,
	CLEARS_IBRS,
	MAY_CLEAR_IBRS
};

struct clearing {
	idle_enter_t known[CPUIDLE_STATE_MAX]; /* by state: an enter function that clears */
	idle_enter_t spared;		       /* the one that the vendor left alone */
	bool vendor_mwait;		       /* a vendor's patch may clear in cpuidle states */
	bool vendor_default;		       /* and in default idle */
};

extern struct clearing clearing;

void clearing_detect(void);
void clearing_observed(unsigned int index, idle_enter_t enter);

/* What the state does on CPUs that ibrs_off.ko does not cover. */
static __always_inline enum effect kernel_effect(unsigned int index, idle_enter_t enter, bool polls)
{
	if (enter == READ_ONCE(clearing.known[index]))
		return sched_smt_active() ? CLEARS_IBRS : KEEPS_IBRS;
	if (unlikely(clearing.vendor_mwait) && !polls && enter != clearing.spared)
		return MAY_CLEAR_IBRS;
	return KEEPS_IBRS;
}

#endif
