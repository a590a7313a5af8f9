// SPDX-License-Identifier: GPL-2.0-only
/* Tells how to measure what a finding costs. */
#include "view/findings/finding_text.h"

static const char *say_measure(const struct report *report, enum vary vary, const char *target)
{
	if (vary != VARY_IBRS)
		return say("specctrl-top measure --vary %s %s", vary_ids[vary], target);
	return say("%sspecctrl-top measure %s",
		   report->machine->ibrs_off_module.loaded ? "" : "modprobe ibrs_off enabled=N && ",
		   target);
}

static int victim_pid(const struct report *report, const struct finding *finding)
{
	const struct thread_group *worst = finding->contention.worst;

	if (worst)
		return worst->actor ? worst->actor->thread.pid : 0;
	return finding->verdict == VERDICT_AFFECTED ? report_victim(report, finding->victim)->pid :
						      0;
}

/* The user has to fill these in, so they are not offered as commands to paste. */
static const char *say_own_work(const struct report *report, const struct finding *finding)
{
	enum vary vary = finding->experiment.vary;
	int pid = victim_pid(report, finding);

	if (vary == VARY_SSBD || !pid)
		return say(
			"To measure it for a benchmark of yours, on a core with no other work: %s",
			say_measure(report, vary, "-c CPU -- COMMAND"));
	return say("To measure it for the running process%s, with a COMMAND that prints a running "
		   "total of its work: %s",
		   vary == VARY_SIBLING ? " once its sibling is free" : "",
		   say_measure(report, vary, say("-p %d --counter COMMAND", pid)));
}

struct experiment_text experiment_text(const struct report *report, const struct finding *finding)
{
	const struct experiment_plan *plan = &finding->experiment;

	if (!plan->possible)
		return (struct experiment_text){};
	if (plan->cpu < 0)
		return (struct experiment_text){ say_own_work(report, finding) };
	return (struct experiment_text){
		say_own_work(report, finding),
		say_measure(report, plan->vary, say("-c %d", plan->cpu)),
	};
}
