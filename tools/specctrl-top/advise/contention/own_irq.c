// SPDX-License-Identifier: GPL-2.0-only
/* own-irq: interrupts or softirqs took the thread's own CPU. */
#include "advise/contention.h"
#include "advise/findings.h"
#include "advise/fixes/offer.h"

void find_own_irq(struct report *report)
{
	static const struct contention_rule rule = {
		.id = FINDING_OWN_IRQ,
		.suffered = suffered_by_share_or_stall,
		.name_culprits = name_notable_culprits,
		.add_fixes = add_tried_fixes,
	};

	find_contention(report, &rule);
}
