/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The words for the causes of findings about a workload's neighbours, and its speculation controls.
 */
#ifndef VIEW_FINDINGS_NEIGHBOUR_TEXT_H
#define VIEW_FINDINGS_NEIGHBOUR_TEXT_H

#include "view/findings/finding_text.h"

const char *neighbour_cause_text(const struct report *report, const struct finding *finding,
				 enum cause cause);

/* Who turned SSBD on for the finding's thread, or NULL where that was not found. */
const char *ssbd_origin_text(const struct report *report, const struct finding *finding);

#endif
