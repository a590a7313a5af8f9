// SPDX-License-Identifier: GPL-2.0-only
/* The words for sibling-irq. */
#include "view/findings/finding_words.h"

static struct finding_text tell(const struct report *report, const struct finding *finding)
{
	return contention_text(finding, say_ran_beside(report, finding, "its sibling's interrupts"),
			       say_siblings(report, finding));
}

const struct finding_words sibling_irq_words = {
	tell,
	"The workload shared its core with interrupts",
	NULL,
	ABOUT_SMT "While the other one serves a device, it takes a part of the core.",
};
