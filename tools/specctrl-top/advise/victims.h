/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts a workload's threads and processes in order, once each thread has been judged. */
#ifndef ADVISE_VICTIMS_H
#define ADVISE_VICTIMS_H

#include "model/report.h"

/* Sorts the threads, and chooses those to report. This moves them, so nothing may point at one. */
void rank_threads(struct workload_report *workload);

/* Ranks the processes that have a victim among their threads. */
void rank_victims(const struct report *report);

#endif
