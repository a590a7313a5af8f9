/* SPDX-License-Identifier: GPL-2.0-only */
/* The fixes for a workload's neighbours, in words and as commands. */
#ifndef VIEW_FIXES_NEIGHBOUR_FIX_TEXT_H
#define VIEW_FIXES_NEIGHBOUR_FIX_TEXT_H

#include "view/fixes/fix_text.h"
#include "view/fixes/step_text.h"

/* What a step moves, or gives a cpuset. */
static inline const struct placement *placement_in(const struct report *report,
						   const struct step *step)
{
	return &report->workload->time->placements.list[step->which];
}

/* A fix from FIX_MOVE_NEIGHBOUR on, before its steps have added to it. */
struct fix_text neighbour_fix_text(const struct report *report, const struct finding *finding,
				   const struct fix *fix);
struct step_text neighbour_step_text(const struct report *report, const struct fix *fix,
				     const struct step *step);

#endif
