/* SPDX-License-Identifier: GPL-2.0-only */
/* Switching ibrs_off.ko: the only setting that specctrl-top ever changes, and only in measure. */
#ifndef RUN_IBRS_OFF_SWITCH_H
#define RUN_IBRS_OFF_SWITCH_H

#include "model/machine.h"

/*
 * Starts a process that puts the settings back as @found when this one ends, in whatever way.
 * Short of SIGKILL, that is done before we exit. Fails if they are not ours to change.
 */
void ibrs_off_guard(const struct ibrs_off_module *found);

/* Has @cpus clear IBRS or hold it, and leaves every other CPU as in @found. */
void ibrs_off_switch(const struct ibrs_off_module *found, const struct cpuset *cpus, bool clear);

#endif
