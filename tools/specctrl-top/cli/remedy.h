/* SPDX-License-Identifier: GPL-2.0-only */
/* Switching ibrs_off.ko: the only setting that specctrl-top ever changes, and only in measure. */
#ifndef CLI_REMEDY_H
#define CLI_REMEDY_H

#include "machine/machine.h"

/*
 * Starts a process that puts the settings back as @found when this one ends, in whatever way.
 * Short of SIGKILL, that is done before we exit. Fails if they are not ours to change.
 */
void remedy_guard(const struct remedy *found);

/* Has @cpus clear IBRS or hold it, and leaves every other CPU as in @found. */
void remedy_switch(const struct remedy *found, const struct cpuset *cpus, bool clear);

#endif
