/* SPDX-License-Identifier: GPL-2.0-only */
/* Each kind of finding. Each adds to the report what it finds among the victims. */
#ifndef ADVISE_FINDINGS_H
#define ADVISE_FINDINGS_H

#include "advise/workload.h"

#define DECLARE_FINDER(constant, stem, ...) void find_##stem(struct report *report);

FOR_EACH_FINDING(DECLARE_FINDER)

/* These set the report's reason. The first returns whether the verdict cannot be clear. */
bool find_doubt(struct report *report);
void find_why_clear(struct report *report);

/* This one adds to the findings that the others have made. */
void find_experiments(struct report *report);

#endif
