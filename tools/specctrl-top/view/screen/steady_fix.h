/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The header's fix, held still. A CPU that hovers at the threshold, or two threads that suffer
 * alike, would otherwise rewrite the command while it is being read or copied.
 */
#ifndef VIEW_SCREEN_STEADY_FIX_H
#define VIEW_SCREEN_STEADY_FIX_H

#include "model/report.h"

struct steady_fix {
	char *text; /* NULL if there is no fix */
	bool is_command, is_of_neighbours;

	/* What it is for. */
	enum finding_id finding;
	enum fix_id id;
	int victim;

	int misses; /* the latest reports in a row that had another */
};

/* With @follows, @report is of the interval after the last one; without, nothing is held. */
void steady_fix_update(struct steady_fix *fix, const struct report *report, bool follows);
void steady_fix_free(struct steady_fix *fix);

#endif
