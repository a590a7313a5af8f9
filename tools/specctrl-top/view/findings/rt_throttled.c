// SPDX-License-Identifier: GPL-2.0-only
/* The words for rt-throttled. */
#include "view/findings/finding_words.h"

static const char *say_budget(const struct report *report, const struct thread_group *thread)
{
	for_each_part(part, &thread->behind) {
		if (part->actor->kind == ACTOR_RT_BUDGET)
			break;
		if (part->actor->kind == ACTOR_FAIR_SERVER)
			return say("by %s: from Linux 6.12 that takes up to 50 ms in each second "
				   "from real-time threads, while an ordinary one wants their CPU",
				   say_neighbour(report, part->actor));
	}
	if (thread->actor && thread->actor->policy == POLICY_DEADLINE)
		return "as it had used up the runtime of its SCHED_DEADLINE period";
	return "as its CPU had used up the real-time budget (kernel.sched_rt_runtime_us)";
}

static struct finding_text tell(const struct report *report, const struct finding *finding)
{
	const struct thread_group *thread = finding->contention.worst;

	return contention_text(finding,
			       say("%s was stopped %s, %s", say_subject(thread),
				   say_wait_time(report, finding), say_budget(report, thread)),
			       NULL);
}

const struct finding_words rt_throttled_words = {
	tell,
	"A real-time thread was paused by the kernel",
	NULL,
	"The kernel keeps a part of each second from real-time threads, so that one which never "
	"rests cannot lock the machine up.",
};
