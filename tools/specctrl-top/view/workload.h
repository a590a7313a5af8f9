/* SPDX-License-Identifier: GPL-2.0-only */
/* A report's workload: in words, as a table of threads, and in JSON. */
#ifndef VIEW_WORKLOAD_H
#define VIEW_WORKLOAD_H

#include "lib/json.h"
#include "view/say.h"

/* "noisy", "quiet" or "unknown" */
const char *neighbours_name(enum answer noisy);

/* Whether its neighbours matter more than the verdict on IBRS does. */
static inline bool workload_leads(const struct report *report)
{
	return report->workload && report->workload->noisy == YES &&
	       report->verdict != VERDICT_AFFECTED;
}

/* What it did, in a sentence or two. */
const char *workload_text(const struct report *report);

/* What could not be seen of it. These return NULL where nothing is missing. */
const char *workload_untraced_text(const struct report *report);
const char *workload_lost_waits_text(const struct report *report);

void workload_print_table(const struct report *report, FILE *out);

/* Adds "neighbours", "workload" and "threads". */
void workload_put_json(struct json_object *top, const struct report *report);

#endif
