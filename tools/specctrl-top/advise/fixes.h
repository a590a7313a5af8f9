/* SPDX-License-Identifier: GPL-2.0-only */
/* The fixes that findings of several kinds have in common. */
#ifndef ADVISE_FIXES_H
#define ADVISE_FIXES_H

#include "advise/report.h"

#define UNDO_BOOT "boot with the command line as it is now"

/* Offers another mitigation in place of legacy IBRS, if this kernel and processor have one. */
void add_mitigation_fix(struct report *report, struct finding *finding);

/* Offers to move @thread, which keeps a sibling of @victim busy, off that core. */
void add_move_fix(struct report *report, struct finding *finding, int victim,
		  const struct thread *thread);

#endif
