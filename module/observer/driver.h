/* SPDX-License-Identifier: GPL-2.0-only */
/* A copy of the cpuidle driver's table, for readers: the driver may change or go at any time. */
#ifndef SPECCTRL_DRIVER_H
#define SPECCTRL_DRIVER_H

#include "../idle_state.h"

struct idle_driver {
	const void *id; /* only to compare; NULL with no driver */
	char name[32];
	unsigned int count;
	struct {
		char name[CPUIDLE_NAME_LEN]; /* spaces become underscores */
		idle_enter_t enter;
		bool polls;
	} states[CPUIDLE_STATE_MAX];
};

void idle_driver_get(struct idle_driver *copy);

#endif
