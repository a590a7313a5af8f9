/* SPDX-License-Identifier: GPL-2.0-only */
/* Each kind of finding. Each adds to the report what it finds among the victims. */
#ifndef ADVISE_FINDINGS_H
#define ADVISE_FINDINGS_H

#include "advise/workload.h"

void find_idle_ibrs(struct report *report);
void find_offline_ibrs(struct report *report);
void find_drift(struct report *report);
void find_kernel_ibrs(struct report *report);
void find_guest_ibrs(struct report *report);
void find_self_ibrs(struct report *report);
void find_forced_ibrs(struct report *report);
void find_task_controls(struct report *report);
void find_neighbours(struct report *report);

/* These set the report's reason. The first returns whether the verdict cannot be clear. */
bool find_doubt(struct report *report);
void find_why_clear(struct report *report);

/* This one adds to the findings that the others have made. */
void find_experiments(struct report *report);

#endif
