// SPDX-License-Identifier: GPL-2.0-only
/* The words for throttled. */
#include "view/findings/finding_words.h"

static struct finding_text tell(const struct report *report, const struct finding *finding)
{
	return contention_text(finding,
			       say("%s was held back by its cgroup's quota %s",
				   say_subject(finding->contention.worst),
				   say_wait_time(report, finding)),
			       NULL);
}

const struct finding_words throttled_words = {
	tell,
	"The workload was paused by its own CPU limit",
	NULL,
	"It was ready to run, but had used up the CPU time that its container or service "
	"is allowed.",
};
