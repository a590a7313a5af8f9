/* SPDX-License-Identifier: GPL-2.0-only */
/* Holding each CPU's sleeps against the state that they would have to reach. */
#ifndef ADVISE_SLEEPS_H
#define ADVISE_SLEEPS_H

#include "model/report.h"

/* Returns NULL if the account has no sleeps. The report's CPUs must have been chosen. */
struct sleep_report *judge_sleeps(const struct report *report);

#endif
