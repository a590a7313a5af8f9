// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/actor_text.h"

#include <stdlib.h>

#include "model/tenant_parts.h"
#include "view/words/say_time.h"
#include "view/words/tenant_text.h"

#define MAX_NAMED 3

const char *say_of(struct span ns, struct span whole)
{
	double least = round(100 * fmin(ns.min / whole.max, 1));
	double most = ns.max ? round(100 * fmin(ns.max / whole.min, 1)) : 0;

	/* It is all of the whole, however long that was. */
	if (ns.min == whole.min && ns.max == whole.max && ns.min)
		least = most;
	return least == most ? say("%.0f%%", least) : say("%.0f-%.0f%%", least, most);
}

/* @more goes inside the parentheses, and may be NULL. */
static const char *say_process(const struct actor *actor, const char *more)
{
	const char *id = actor->thread.pid ? say("pid %d", actor->thread.pid) :
					     "outside our pid namespace";

	return say("%s (%s)", actor->thread.comm,
		   say_joined(say_joined(id, ", ", say_tenant_of(actor)), ", ", more));
}

/* The path of a pod's cgroup would fill two lines, and the finding's cause has it. */
static const char *say_quota(const struct actor *quota)
{
	static const char *const owners[NR_TENANT_KINDS] = {
		[TENANT_POD] = "its pod's quota",
		[TENANT_CONTAINER] = "its container's quota",
		[TENANT_VM] = "its VM's quota",
	};
	struct tenant_cgroup owner;

	if (say_tenant_of(quota))
		return say("the quota of %s", say_tenant_of(quota));
	tenant_cgroup_parse(&owner, quota->cgroup);
	if (owners[owner.tenant.kind])
		return owners[owner.tenant.kind];
	return *quota->cgroup ? say("the quota of %s", quota->cgroup) : "a cgroup's quota";
}

static const char *say_actor_with(const struct actor *actor, const char *more)
{
	const char *ibrs = actor->ibrs == YES ? " with IBRS" : "";

	switch (actor->kind) {
	case ACTOR_THREAD:
		return say_process(actor, more);
	case ACTOR_GUEST:
		return say("the guest of %s", say_process(actor, more));
	case ACTOR_CHILDREN:
		return say("%s and other short-lived children of %s", actor->name,
			   say_process(actor, NULL));
	case ACTOR_IRQ:
		return say("interrupt %s", actor->name);
	case ACTOR_IDLE:
		return *actor->name ? say("idle in %s%s", actor->name, ibrs) : "an idle CPU";
	case ACTOR_POLL:
		return say("polling%s", ibrs);
	case ACTOR_OFFLINE:
		return say("offline%s", ibrs);
	case ACTOR_IDLE_THREAD:
		return "entering or leaving idle";
	case ACTOR_QUOTA:
		return say_quota(actor);
	case ACTOR_RT_BUDGET:
		return "the real-time budget";
	case ACTOR_FAIR_SERVER:
		return say("the fair server, for %s", say_process(actor, more));
	case ACTOR_NONE:
		return "no sibling";
	case ACTOR_OTHER:
		return actor->tenant.kind ? say("threads of %s", say_tenant(&actor->tenant)) :
					    "other";
	default:
		return "unknown";
	}
}

const char *say_actor(const struct actor *actor)
{
	return say_actor_with(actor, NULL);
}

const char *say_actor_briefly(const struct actor *actor)
{
	switch (actor->kind) {
	case ACTOR_THREAD:
		return actor->thread.comm;
	case ACTOR_GUEST:
		return say("guest %s", actor->thread.comm);
	case ACTOR_CHILDREN:
		return say("%s's children", actor->thread.comm);
	case ACTOR_OTHER:
		return actor->tenant.kind ? say("%s", actor->tenant.name) : "other";
	case ACTOR_IRQ:
		return say("irq %s", actor->name);
	case ACTOR_IDLE:
		return actor->ibrs == YES ? say("IBRS in %s", actor->name) : "idle";
	case ACTOR_IDLE_THREAD:
		return "idle loop";
	case ACTOR_QUOTA:
		return "quota";
	case ACTOR_RT_BUDGET:
		return "real-time budget";
	case ACTOR_FAIR_SERVER:
		return "fair server";
	default:
		return say_actor(actor);
	}
}

/* Only a policy that lets a thread go ahead of others explains anything. */
static const char *say_precedence(const struct actor *actor)
{
	if (actor->policy == POLICY_DEADLINE)
		return "SCHED_DEADLINE";
	if (actor_is_realtime(actor))
		return say("SCHED_%s %d", actor->policy == POLICY_RR ? "RR" : "FIFO",
			   actor->priority);
	return actor->priority < 0 ? say("nice %d", actor->priority) : NULL;
}

const char *say_neighbour(const struct report *report, const struct actor *actor)
{
	const char *work = actor->kind == ACTOR_THREAD && *actor->name ?
				   say("running %s", actor->name) :
				   NULL;
	const char *more = say_joined(say_precedence(actor), ", ", work);

	if (actor->kind != ACTOR_THREAD || report->workload->time->is_everything ||
	    report->workload->tenants.count > 1 ||
	    !workload_has_thread(report->workload->time, actor->thread.tid))
		return say_actor_with(actor, more);
	return say("the workload's own %s (%s)", actor->thread.comm,
		   say_joined(say("%s %d",
				  actor->thread.tid == actor->thread.pid ? "pid" : "thread",
				  actor->thread.tid),
			      ", ", more));
}

const char *say_subject(const struct thread_group *thread)
{
	if (thread->is_tenant)
		return tenant_group_name(thread->actor);
	return thread->actor ? say_actor(thread->actor) : "The workload";
}

const char *say_parts(const struct report *report, const struct thread_group *thread,
		      enum thread_state state, unsigned int kinds)
{
	double whole_ns =
		thread->sums.ns[state == THREAD_RUNNABLE ? FIGURE_WAITED : FIGURE_RAN].max;
	struct actor_times parts = parts_sum_small(group_parts(thread, state), thread);
	const char *text = NULL;
	struct actor spare;
	int named = 0;

	for_each_part(part, &parts) {
		const struct actor *actor = part_actor(part, &spare);

		if (thread->is_tenant && actor_is_of(actor, THREAD_KINDS) && actor->tenant.kind) {
			spare = actor_rest_of_tenant(actor);
			actor = &spare;
		}
		if (actor_is_of(part->actor, kinds) && part->ns.max >= LEAST_SHARE * whole_ns &&
		    named++ < MAX_NAMED)
			text = say_joined(text, ", ",
					  say("%s %.0f%%", say_neighbour(report, actor),
					      100 * part->ns.max / whole_ns));
	}
	free(parts.list);
	return text;
}

const char *say_length(double ns)
{
	double ms = ns / NSEC_PER_MSEC;

	if (ms >= 999.5)
		return say("%.2f s", ms / 1000);
	if (ms < 0.05)
		return say("%.0f us", ceil(ns / NSEC_PER_USEC));
	return say("%.*f ms", ms < 9.95, ms);
}

const char *say_stall_time(const struct stall *stall)
{
	if (!stall->wall_ns)
		return "?";
	return say("%s.%03d", say_clock(stall->wall_ns),
		   (int)(stall->wall_ns % NSEC_PER_SEC / NSEC_PER_MSEC));
}

const char *say_stall_cause(const struct report *report, const struct actor *actor)
{
	switch (actor->kind) {
	case ACTOR_UNKNOWN:
		return NULL;
	case ACTOR_OTHER:
		if (actor->tenant.kind)
			return say("%s had its CPU", say_actor(actor));
		return "others had its CPU, too many to name";
	case ACTOR_IDLE:
		return "its CPU was idle, or slow to wake";
	case ACTOR_QUOTA:
		return say("%s held it back", say_actor(actor));
	case ACTOR_RT_BUDGET:
		return "the real-time budget had run out";
	case ACTOR_FAIR_SERVER:
		return say("the fair server gave its CPU to %s", say_process(actor, NULL));
	default:
		return say("%s had its CPU", say_neighbour(report, actor));
	}
}

static const char *say_how_often(const struct report *report, struct span count)
{
	if (!report->workload->time->has_stalls)
		return " for up to";
	if (count.max == 1)
		return " once, for";
	if (count.min == 1)
		return " at least once, for up to";
	return say(" %s%.0f times, for up to", count.min < count.max ? "at least " : "", count.min);
}

/* A stall keeps only its last turns, and in a long queue the thread's own totals tell more. */
static const char *say_rivals(const struct report *report, const struct thread_group *thread)
{
	const char *rivals = say_parts(report, thread, THREAD_RUNNABLE, TASK_KINDS);

	return rivals && report->workload->time->has_stalls ? say("It waited behind %s", rivals) :
							      NULL;
}

const char *say_stalled(const struct report *report, const struct thread_group *thread)
{
	const struct stall *stall = thread->worst_stall;
	const struct actor *cause;
	const char *text = say("%s stalled%s %s", say_subject(thread),
			       say_how_often(report, thread->stall_count),
			       say_length(thread->sums.ns[FIGURE_LONGEST_STALL].min));

	if (!stall)
		return say_joined(text, ". ", say_rivals(report, thread));
	cause = table_actor(&report->workload->time->times, stall_main_actor(&stall->behind));
	text = say("%s%s %s", text, stall->goes_on ? " so far, since" : ", at",
		   say_stall_time(stall));
	if (cause->kind == ACTOR_OTHER && !cause->tenant.kind && say_rivals(report, thread))
		return say("%s. %s", text, say_rivals(report, thread));
	return say_joined(text, ": ", say_stall_cause(report, cause));
}
