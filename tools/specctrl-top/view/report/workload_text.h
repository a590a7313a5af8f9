/* SPDX-License-Identifier: GPL-2.0-only */
/* A report's workload: in words. */
#ifndef VIEW_REPORT_WORKLOAD_TEXT_H
#define VIEW_REPORT_WORKLOAD_TEXT_H

#include "view/words/say.h"

/* "noisy", "quiet" or "unknown" */
const char *neighbours_name(enum answer noisy);

/* Who crowded its worst thread, or if it is not noisy what it did, in a sentence or two. */
const char *workload_text(const struct report *report);

/* What could not be seen of it. These return NULL where nothing is missing. */
const char *workload_untraced_text(const struct report *report);
const char *workload_lost_waits_text(const struct report *report);
const char *workload_narrowed_text(const struct report *report);

#endif
