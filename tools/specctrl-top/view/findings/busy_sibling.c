// SPDX-License-Identifier: GPL-2.0-only
/* The words for busy-sibling. */
#include "view/findings/finding_words.h"

static struct finding_text tell(const struct report *report, const struct finding *finding)
{
	return contention_text(finding, say_ran_beside(report, finding, "a busy sibling"),
			       say_siblings(report, finding));
}

const struct finding_words busy_sibling_words = {
	tell,
	"The workload shared its core with other work",
	NULL,
	ABOUT_SMT "While both are busy, each gets only a part of the core.",
};
