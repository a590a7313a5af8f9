// SPDX-License-Identifier: GPL-2.0-only
/* busy-sibling: the sibling ran another thread, or a guest. */
#include "advise/contention.h"
#include "advise/findings.h"
#include "advise/fixes/offer.h"
#include "advise/spawning_parent.h"

/* Without the tracer, a neighbour is known only as the sibling's busiest thread. */
static void name_culprits(const struct report *report, struct finding *finding)
{
	const struct workload_time *time = report->workload->time;
	struct contention *contention = &finding->contention;
	const struct placement *busiest;

	contention->spawning_parent = find_spawning_parent(report->workload, contention->worst,
							   NOTABLE_PART * finding->ns.min);
	if (contention->spawning_parent)
		name_culprit(finding, contention->spawning_parent);
	name_notable_culprits(report, finding);
	if (finding->sibling < 0 || !time->untraced)
		return;
	busiest = placement_of_tid(&time->placements,
				   report->account.cpus[finding->sibling].thread.tid);
	if (busiest)
		name_culprit(finding, &busiest->actor);
}

void find_busy_sibling(struct report *report)
{
	static const struct contention_rule rule = {
		.id = FINDING_BUSY_SIBLING,
		.follows_from_load = true,
		.suffered = suffered_by_share,
		.name_culprits = name_culprits,
		.add_fixes = add_tried_fixes,
	};

	find_contention(report, &rule);
}
