// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/diff_figures.h"

#include "lib/text.h"
#include "view/words/actor_text.h"
#include "view/words/tenant_text.h"

/* Beside the greatest of a victim's figures, one with less than this part of it is left out. */
#define PART_OF_GREATEST 0.2

const char *say_diff_name(const struct name_diff *name)
{
	const struct actor *actor = name->name;
	const char *thread, *tenant;

	if (!actor)
		return "The workload";
	tenant = name->key == GROUP_BY_NAME ? NULL : say_lasting_tenant(&actor->tenant);
	if (name->key == GROUP_BY_LASTING_TENANT)
		return say("(all of %s)", tenant ?: "the rest");
	thread = text_is(actor_process_name(actor), actor->thread.comm) ?
			 actor->thread.comm :
			 say("%s of %s", actor->thread.comm, actor->process_comm);
	return say_joined(thread, " in ", tenant);
}

static const char *say_move(struct span before, const char *from, struct span after, const char *to)
{
	if (text_is(from, to))
		return say("stayed at %s", to);
	return say("%s from %s to %s",
		   after.min > before.max ? "rose" :
		   after.max < before.min ? "fell" :
					    "went",
		   from, to);
}

static const char *say_shares(const struct diff *diff, struct span before_ns, struct span after_ns)
{
	struct span before = account_shares(&diff->before->account, before_ns);
	struct span after = account_shares(&diff->after->account, after_ns);

	return say("%s of the time",
		   say_move(before, say_percentage(before), after, say_percentage(after)));
}

static const char *say_cpu_figures(const struct diff *diff, int cpu)
{
	const struct report *named = outcome_of(diff->changes[cpu]) > OUTCOME_IMPROVED ?
					     diff->after :
					     diff->before;
	const char *who = say("CPU %d", cpu);

	if (!cpuset_has(&diff->before->shown, cpu) || !cpuset_has(&diff->after->shown, cpu))
		return NULL;
	if (report_victim(named, cpu)->tid)
		who = say("%s on %s", report_victim(named, cpu)->comm, who);
	return say("%s: exposure %s", who,
		   say_shares(diff, diff->before->account.cpus[cpu].exposed,
			      diff->after->account.cpus[cpu].exposed));
}

static double greater_share(const struct diff *diff, const struct name_diff *name,
			    enum figure figure)
{
	return fmax(name->before.sums.ns[figure].min / diff->before->account.ns,
		    name->after.sums.ns[figure].min / diff->after->account.ns);
}

static const char *say_stalls(const struct diff *diff, const struct name_diff *name)
{
	struct span before = name->before.sums.ns[FIGURE_LONGEST_STALL];
	struct span after = name->after.sums.ns[FIGURE_LONGEST_STALL];

	if (!diff->before->workload->time->has_stalls || !diff->after->workload->time->has_stalls ||
	    fmax(before.min, after.min) < diff->before->stall_ns)
		return NULL;
	return say("the longest stall %s",
		   say_move(before, say_length(before.min), after, say_length(after.min)));
}

static const char *say_contention(const struct diff *diff, const struct name_diff *name)
{
	static const struct {
		enum figure figure;
		const char *word;
	} harms[] = {
		{ FIGURE_WAITED, "waiting" },
		{ FIGURE_SHARED, "sharing a core" },
		{ FIGURE_INTERRUPTED, "serving interrupts" },
	};
	const char *text = NULL, *stalls = say_stalls(diff, name);
	double least = stalls ? NOISY * greater_share(diff, name, FIGURE_RAN) : 0;

	for_each_entry(harm, harms)
		least = fmax(least, PART_OF_GREATEST * greater_share(diff, name, harm->figure));
	for_each_entry(harm, harms)
		if (least && greater_share(diff, name, harm->figure) >= least)
			text = say_joined(text, "; ",
					  say("%s %s", harm->word,
					      say_shares(diff, name->before.sums.ns[harm->figure],
							 name->after.sums.ns[harm->figure])));
	return say_joined(text, "; ", stalls);
}

const char *say_diff_figures(const struct diff *diff)
{
	const struct name_diff *name = diff->leading_name;
	const char *text;

	if (!name)
		return diff->leading_cpu < 0 ? NULL : say_cpu_figures(diff, diff->leading_cpu);
	if (diff->leading == HARM_CONTENTION)
		text = say_contention(diff, name);
	else
		text = say("exposure %s", say_shares(diff, name->before.sums.ns[FIGURE_EXPOSED],
						     name->after.sums.ns[FIGURE_EXPOSED]));
	return text ? say("%s: %s", say_diff_name(name), text) : NULL;
}
