/* SPDX-License-Identifier: GPL-2.0-only */
/* A report's workload: in words. */
#ifndef VIEW_REPORT_WORKLOAD_TEXT_H
#define VIEW_REPORT_WORKLOAD_TEXT_H

#include "view/words/say.h"

/* "noisy", "quiet" or "unknown" */
const char *neighbours_name(enum answer noisy);

/* Whether its neighbours matter more than the verdict on IBRS does. */
static inline bool workload_leads(const struct report *report)
{
	const struct thread_group *worst = report->workload ? report->workload->worst : NULL;

	return worst && (report->verdict != VERDICT_AFFECTED ||
			 crowded_ns(worst) > fmax(worst->sums.ns[FIGURE_EXPOSED].max,
						  report->workload->worst_ns[FIGURE_EXPOSED]));
}

/* Who crowded its worst thread, or if it is not noisy what it did, in a sentence or two. */
const char *workload_text(const struct report *report);

/* What could not be seen of it. These return NULL where nothing is missing. */
const char *workload_untraced_text(const struct report *report);
const char *workload_lost_waits_text(const struct report *report);

#endif
