/* SPDX-License-Identifier: GPL-2.0-only */
/* A report's workload: in words, and as a table of threads. */
#ifndef VIEW_REPORT_WORKLOAD_TEXT_H
#define VIEW_REPORT_WORKLOAD_TEXT_H

#include <stdio.h>

#include "view/words/say.h"

/* "noisy", "quiet" or "unknown" */
const char *neighbours_name(enum answer noisy);

/* Whether its neighbours matter more than the verdict on IBRS does. */
static inline bool workload_leads(const struct report *report)
{
	const struct thread_report *worst = report->workload ? report->workload->worst : NULL;

	return worst && (report->verdict != VERDICT_AFFECTED ||
			 crowded_ns(worst) > fmax(worst->sums.ns[FIGURE_EXPOSED].max,
						  report->workload->worst_ns[FIGURE_EXPOSED]));
}

/* Who crowded its worst thread, or if it is not noisy what it did, in a sentence or two. */
const char *workload_text(const struct report *report);

/* What could not be seen of it. These return NULL where nothing is missing. */
const char *workload_untraced_text(const struct report *report);
const char *workload_lost_waits_text(const struct report *report);

/* Cells of a table: "12.5" or "12-40", of the report's time; and "2-3", "14 CPUs", "?" or "-". */
const char *say_percent(const struct report *report, struct span ns);
const char *say_ran_on(const struct cpuset *cpus, const struct sums *sums);

/* The same for a thread, and "?" for what is not known of it. */
const char *say_thread_percent(const struct report *report, const struct thread_report *thread,
			       enum figure figure);
const char *say_thread_cpus(const struct thread_report *thread);
const char *say_id(int id);

void workload_print_table(const struct report *report, FILE *out);

#endif
