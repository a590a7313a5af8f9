/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a CPU goes no deeper: what keeps it out of each idle state, and what leaves states out. */
#ifndef VIEW_SCREEN_BARRED_H
#define VIEW_SCREEN_BARRED_H

#include "view/words/say.h"

#define MAX_BARRED 5 /* one for each reason */

/* Gives reasons such as "C1E, C6: disabled in sysfs", and returns how many there are. */
int barred_states(const struct report *report, int cpu, const char *reasons[MAX_BARRED]);

#endif
