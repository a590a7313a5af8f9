/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a CPU goes no deeper: what keeps it out of each idle state, and what leaves states out. */
#ifndef ADVISE_BARRED_H
#define ADVISE_BARRED_H

#include "account/account.h"

#define MOST_BARRED 5 /* one for each reason */

struct barred {
	char text[256]; /* "C1E, C6: disabled in sysfs" */
};

/* Returns how many reasons there are. A state may be barred for several. */
int barred_states(const struct account *interval, int cpu, struct barred barred[MOST_BARRED]);

#endif
