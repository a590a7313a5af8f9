/* SPDX-License-Identifier: GPL-2.0-only */
/* The causes of a finding about a workload's neighbours, and the changes that would end it. */
#ifndef ADVISE_NEIGHBOUR_FIXES_H
#define ADVISE_NEIGHBOUR_FIXES_H

#include "model/report.h"

/* Marks the finding as over instead, if the last sample shows that it is. */
void add_polling_fixes(const struct report *report, struct finding *finding);
void add_waiting_fixes(const struct report *report, struct finding *finding);
void add_throttling_fixes(const struct report *report, struct finding *finding);
void add_rt_budget_fixes(const struct report *report, struct finding *finding);
void add_stall_fixes(const struct report *report, struct finding *finding);

#endif
