/* SPDX-License-Identifier: GPL-2.0-only */
/* The fixes that part a workload from its neighbours, by moving one or the other. */
#ifndef ADVISE_MOVE_FIXES_H
#define ADVISE_MOVE_FIXES_H

#include "model/report.h"

void add_move_fixes(const struct report *report, struct finding *finding);

#endif
