/* SPDX-License-Identifier: GPL-2.0-only */
/* The words for findings about a workload's neighbours, and its speculation controls. */
#ifndef VIEW_NEIGHBOUR_TEXT_H
#define VIEW_NEIGHBOUR_TEXT_H

#include "view/step_text.h"
#include "view/words.h"

/* What a step moves, or gives a cpuset. */
static inline const struct placement *placement_in(const struct report *report,
						   const struct step *step)
{
	return &report->workload->time->placements.list[step->which];
}

/* "worker-2 (pid 812, thread 815) and 3 more, on CPUs 2-5" */
const char *say_crowded(const struct finding *finding);

struct finding_text neighbour_finding_text(const struct report *report,
					   const struct finding *finding);
const char *neighbour_cause_text(const struct report *report, const struct finding *finding,
				 enum cause cause);

/* Who turned SSBD on for the finding's thread, or NULL where that was not found. */
const char *ssbd_origin_text(const struct report *report, const struct finding *finding);

/* A fix from FIX_MOVE_NEIGHBOUR on, before its steps have added to it. */
struct fix_text neighbour_fix_text(const struct report *report, const struct finding *finding,
				   const struct fix *fix);
struct step_text neighbour_step_text(const struct report *report, const struct fix *fix,
				     const struct step *step);

#endif
