/* SPDX-License-Identifier: GPL-2.0-only */
/* The causes of a finding about a workload's neighbours, and the changes that would end it. */
#ifndef ADVISE_FIXES_OFFER_H
#define ADVISE_FIXES_OFFER_H

#include "model/report.h"

/* Both mark the finding as over instead, if the last sample shows that it is. */
void add_tried_fixes(const struct report *report, struct finding *finding);

/* A sibling that polls is a matter for the idle model, which has a trial of its own. */
void add_polling_fixes(const struct report *report, struct finding *finding);

#endif
