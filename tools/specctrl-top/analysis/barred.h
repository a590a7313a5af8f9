/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a CPU goes no deeper: what keeps it out of each idle state, and what leaves states out. */
#ifndef ANALYSIS_BARRED_H
#define ANALYSIS_BARRED_H

#include "analysis/interval.h"

#define MOST_BARRED 5 /* one for each reason */

struct barred {
	char text[256]; /* "C1E, C6: disabled in sysfs" */
};

/* Returns how many reasons there are. A state may be barred for several. */
int barred_states(const struct interval *interval, int cpu, struct barred barred[MOST_BARRED]);

#endif
