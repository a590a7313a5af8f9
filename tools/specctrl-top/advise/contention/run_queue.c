// SPDX-License-Identifier: GPL-2.0-only
/* run-queue: the thread waited while something else had its CPU. */
#include "advise/contention.h"
#include "advise/findings.h"
#include "advise/fixes/offer.h"

void find_run_queue(struct report *report)
{
	static const struct contention_rule rule = {
		.id = FINDING_RUN_QUEUE,
		.follows_from_load = true,
		.suffered = suffered_by_share,
		.name_culprits = name_notable_culprits,
		.add_fixes = add_tried_fixes,
	};

	find_contention(report, &rule);
}
