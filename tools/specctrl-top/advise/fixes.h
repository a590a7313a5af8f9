/* SPDX-License-Identifier: GPL-2.0-only */
/* The fixes that findings of several kinds have in common. */
#ifndef ADVISE_FIXES_H
#define ADVISE_FIXES_H

#include "model/report.h"

/* Offers another mitigation in place of legacy IBRS, if this kernel and processor have one. */
void add_mitigation_fix(const struct report *report, struct finding *finding);

/* Offers to move thread @tid, or with 0 whatever keeps the sibling busy, off the victim's core. */
void add_move_fix(const struct report *report, struct finding *finding, int tid);

/* Offers a fix that has no steps which we could spell out. */
void add_advice(struct finding *finding, enum fix_id id, bool needs_reboot);

#endif
