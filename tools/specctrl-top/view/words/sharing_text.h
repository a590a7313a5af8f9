/* SPDX-License-Identifier: GPL-2.0-only */
/* Shared cores in words, from the CPUs' own times, for a report that follows no workload. */
#ifndef VIEW_WORDS_SHARING_TEXT_H
#define VIEW_WORDS_SHARING_TEXT_H

#include "view/words/say.h"

/* Whether legacy IBRS can matter. If not, the views lead with sharing, and hide IBRS. */
static inline bool ibrs_is_in_play(const struct report *report)
{
	return report->verdict != VERDICT_CLEAR || mode_idles_in_legacy_ibrs(report->machine->mode);
}

/* Whether a CPU was busy beside a sibling that ran or polled, for long enough to matter. */
enum answer cpu_is_shared(const struct report *report, int cpu);

/* Whether any that is being judged was. A hypervisor may hide the real siblings. */
enum answer any_core_is_shared(const struct report *report);

/* The most shared core and who ran on it, or else that none was shared. */
const char *sharing_text(const struct report *report);

/* The same for siblings that were both at work, or NULL if there were none. */
const char *busy_siblings_text(const struct report *report);

#endif
