// SPDX-License-Identifier: GPL-2.0-only
/* rt-throttled: a real-time thread was stopped, to leave time for the others. */
#include "advise/contention.h"
#include "advise/findings.h"
#include "advise/fixes/offer.h"

void find_rt_throttled(struct report *report)
{
	static const struct contention_rule rule = {
		.id = FINDING_RT_THROTTLED,
		.suffered = suffered_by_share_or_stall,
		.name_culprits = name_notable_culprits,
		.add_fixes = add_tried_fixes,
	};

	find_contention(report, &rule);
}
