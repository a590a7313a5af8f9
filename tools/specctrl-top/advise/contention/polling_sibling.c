// SPDX-License-Identifier: GPL-2.0-only
/* polling-sibling: the sibling was idle, and spun. */
#include "advise/contention.h"
#include "advise/findings.h"
#include "advise/fixes/offer.h"

void find_polling_sibling(struct report *report)
{
	static const struct contention_rule rule = {
		.id = FINDING_POLLING_SIBLING,
		.suffered = suffered_by_share,
		.name_culprits = name_notable_culprits,
		.add_fixes = add_polling_fixes,
	};

	find_contention(report, &rule);
}
