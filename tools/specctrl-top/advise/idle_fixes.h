/* SPDX-License-Identifier: GPL-2.0-only */
/* The changes that would stop an idle sibling holding IBRS, on this kernel and this driver. */
#ifndef ADVISE_IDLE_FIXES_H
#define ADVISE_IDLE_FIXES_H

#include "model/report.h"

void add_idle_fixes(const struct report *report, struct finding *finding);

#endif
