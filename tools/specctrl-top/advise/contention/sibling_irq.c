// SPDX-License-Identifier: GPL-2.0-only
/* sibling-irq: the sibling served interrupts or softirqs. */
#include "advise/contention.h"
#include "advise/findings.h"
#include "advise/fixes/offer.h"

void find_sibling_irq(struct report *report)
{
	static const struct contention_rule rule = {
		.id = FINDING_SIBLING_IRQ,
		.follows_from_load = true,
		.suffered = suffered_by_share,
		.name_culprits = name_notable_culprits,
		.add_fixes = add_tried_fixes,
	};

	find_contention(report, &rule);
}
