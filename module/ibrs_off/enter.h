/* SPDX-License-Identifier: GPL-2.0-only */
/* The enter function that clears IBRS around MWAIT, and the CPUs that are inside it. */
#ifndef SPECCTRL_ENTER_H
#define SPECCTRL_ENTER_H

#include "../coverage.h"

struct mwait_state {
	u32 hint;
	idle_enter_t original; /* for CPUs that are not covered */
};

/* Each state has an entry, which must be filled in before the state gets ibrs_off_enter(). */
extern struct mwait_state mwait_states[CPUIDLE_STATE_MAX];
extern struct coverage coverage;

int ibrs_off_enter(struct cpuidle_device *dev, struct cpuidle_driver *drv, int index);
int plain_enter(struct cpuidle_device *dev, struct cpuidle_driver *drv, int index);

void reenter_idle(const struct cpumask *cpus);
void wait_until_unused(void);

#endif
