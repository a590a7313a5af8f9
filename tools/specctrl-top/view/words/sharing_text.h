/* SPDX-License-Identifier: GPL-2.0-only */
/* Shared cores in words, from the CPUs' own times, for a report that follows no workload. */
#ifndef VIEW_WORDS_SHARING_TEXT_H
#define VIEW_WORDS_SHARING_TEXT_H

#include "model/shared_cores.h"
#include "view/words/say.h"

/* The most shared core and who ran on it, or else that none was shared. */
const char *sharing_text(const struct report *report);

/* What the kernel's counters show, for a report whose headline has run queues. */
const char *run_queues_text(const struct report *report);

/* The same for siblings that were both at work, or NULL if there were none. */
const char *busy_siblings_text(const struct report *report);

#endif
