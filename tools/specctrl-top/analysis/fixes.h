/* SPDX-License-Identifier: GPL-2.0-only */
/* The changes that would stop an idle sibling holding IBRS, on this kernel and this driver. */
#ifndef ANALYSIS_FIXES_H
#define ANALYSIS_FIXES_H

#include "analysis/causes.h"

void add_idle_fixes(struct report *report, struct finding *finding,
		    const struct obstacles *obstacles);

/* Offers another mitigation in place of legacy IBRS, if this kernel and processor have one. */
void add_mitigation_fix(struct report *report, struct finding *finding);

/* Offers to move @thread, which keeps a sibling of @victim busy, off that core. */
void add_move_fix(struct report *report, struct finding *finding, int victim,
		  const struct thread *thread);

#endif
