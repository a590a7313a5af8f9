/* SPDX-License-Identifier: GPL-2.0-only */
/* The words for findings about a workload's neighbours, and its speculation controls. */
#ifndef VIEW_FINDINGS_NEIGHBOUR_TEXT_H
#define VIEW_FINDINGS_NEIGHBOUR_TEXT_H

#include "view/findings/finding_text.h"

/* "worker-2 (pid 812, thread 815) and 3 more, on CPUs 2-5" */
const char *say_crowded(const struct finding *finding);

struct finding_text neighbour_finding_text(const struct report *report,
					   const struct finding *finding);
const char *neighbour_cause_text(const struct report *report, const struct finding *finding,
				 enum cause cause);

/* Who turned SSBD on for the finding's thread, or NULL where that was not found. */
const char *ssbd_origin_text(const struct report *report, const struct finding *finding);

#endif
