/* SPDX-License-Identifier: GPL-2.0-only */
/* Readers work on a copy of the cpuidle driver, which may change or go at any time. */
#ifndef SPECCTRL_DRIVER_COPY_H
#define SPECCTRL_DRIVER_COPY_H

#include "../enter_function.h"

struct idle_driver {
	const void *id; /* never dereferenced; NULL with no driver */
	char name[32];
	unsigned int count;
	struct cpuidle_state states[CPUIDLE_STATE_MAX]; /* a space in a name becomes "_" */
};

void idle_driver_get(struct idle_driver *copy);

#endif
