// SPDX-License-Identifier: GPL-2.0-only
/* The words for stall. */
#include "view/findings/finding_words.h"

static struct finding_text tell(const struct report *report, const struct finding *finding)
{
	return contention_text(finding, say_stalled(report, finding->contention.worst), NULL);
}

const struct finding_words stall_words = {
	tell,
	"The workload was stopped for a moment",
	NULL,
	"It was ready to run, and made no progress at all. An average hides such a stall, but a "
	"request or a packet that comes just then waits for all of it.",
};
