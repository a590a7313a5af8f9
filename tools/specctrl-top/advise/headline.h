/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides what every view of a report leads with. */
#ifndef ADVISE_HEADLINE_H
#define ADVISE_HEADLINE_H

#include "model/report.h"

/* Gives each finding its course. Of those with one verdict, it puts the most pressing first. */
void order_findings(struct report *report);

/* The report must have its verdict. */
void choose_headline(struct report *report);

#endif
