// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/actor_text.h"

#define MAX_NAMED 3

const char *say_of_running(const struct thread_report *thread, struct span ns)
{
	struct span whole = thread->sums.ns[FIGURE_RAN];
	double least = round(100 * fmin(ns.min / whole.max, 1));
	double most = ns.max ? round(100 * fmin(ns.max / whole.min, 1)) : 0;

	/* It is all of the whole, however long that was. */
	if (ns.min == whole.min && ns.max == whole.max && ns.min)
		least = most;
	return least == most ? say("%.0f%%", least) : say("%.0f-%.0f%%", least, most);
}

const char *say_actor(const struct actor *actor)
{
	const char *ibrs = actor->ibrs == YES ? " with IBRS" : "";
	const char *thread = actor->thread.pid ?
				     say("%s (pid %d)", actor->thread.comm, actor->thread.pid) :
				     say("%s (outside our pid namespace)", actor->thread.comm);

	switch (actor->kind) {
	case ACTOR_THREAD:
		return thread;
	case ACTOR_GUEST:
		return say("the guest of %s", thread);
	case ACTOR_IRQ:
		return say("interrupt %s", actor->name);
	case ACTOR_IDLE:
		return say("idle in %s%s", actor->name, ibrs);
	case ACTOR_POLL:
		return say("polling%s", ibrs);
	case ACTOR_OFFLINE:
		return say("offline%s", ibrs);
	case ACTOR_IDLE_THREAD:
		return "entering or leaving idle";
	case ACTOR_NONE:
		return "no sibling";
	case ACTOR_OTHER:
		return "other";
	default:
		return "unknown";
	}
}

const char *say_neighbour(const struct report *report, const struct actor *actor)
{
	if (actor->kind != ACTOR_THREAD || report->workload->time->is_everything ||
	    !workload_has_thread(report->workload->time, actor->thread.tid))
		return say_actor(actor);
	return say("the workload's own %s (%s %d)", actor->thread.comm,
		   actor->thread.tid == actor->thread.pid ? "pid" : "thread", actor->thread.tid);
}

const char *say_subject(const struct thread_report *thread)
{
	return thread->actor ? say_actor(thread->actor) : "The workload";
}

const char *say_beside(const struct report *report, const struct thread_report *thread,
		       unsigned int kinds)
{
	struct span ran = thread->sums.ns[FIGURE_RAN];
	const char *text = NULL;
	int named = 0;

	for (size_t i = 0; i < thread->beside.count && named < MAX_NAMED; i++) {
		const struct actor_time *part = &thread->beside.list[i];

		if (!(kinds & BIT(part->actor->kind)) || part->ns.max < LEAST_SHARE * ran.max)
			continue;
		text = say_joined(text, ", ",
				  say("%s %.0f%%", say_neighbour(report, part->actor),
				      100 * part->ns.max / ran.max));
		named++;
	}
	return text;
}
