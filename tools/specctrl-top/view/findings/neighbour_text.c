// SPDX-License-Identifier: GPL-2.0-only
#include "view/findings/neighbour_text.h"

#include "view/words/actor_text.h"

const char *say_crowded(const struct finding *finding)
{
	const struct contention *contention = &finding->contention;
	const struct actor *actor = contention->worst->actor;
	const char *who = "the workload's threads together";

	if (actor && actor->thread.tid != actor->thread.pid)
		who = say_thread(&actor->thread);
	else if (actor)
		who = say_actor(actor);
	if (contention->nr_threads > 1)
		who = say("%s and %zu more", who, contention->nr_threads - 1);
	return cpuset_empty(&finding->cpus) ? who : say("%s, on %s", who, say_cpus(&finding->cpus));
}

/* Without the tracer, the sibling's busiest thread is the best that there is. */
static const char *say_sibling(const struct report *report, const struct finding *finding)
{
	const struct contention *contention = &finding->contention;
	const struct actor *first = contention->nr_neighbours ? contention->neighbours[0] : NULL;
	const char *cpus = say_cpus(&finding->siblings);

	if (finding->sibling < 0)
		return NULL;
	if (finding->id == FINDING_POLLING_SIBLING)
		return say("%s, spinning while idle", cpus);
	if (report->workload->time->untraced)
		return say_running(report, &finding->siblings, finding->sibling);
	if (contention->spawning_parent)
		return say("%s; %s keeps starting processes there", cpus,
			   say_actor(contention->spawning_parent));
	if (first && strlen(first->cgroup) > 1)
		return say("%s; %s is in %s", cpus, first->thread.comm, first->cgroup);
	return cpus;
}

static const char *say_shared(const struct report *report, const struct finding *finding,
			      const char *what, unsigned int kinds)
{
	const struct thread_report *thread = finding->contention.worst;

	return say_joined(say("%s ran beside %s for %s of its running time", say_subject(thread),
			      what, say_of_running(thread, finding->ns)),
			  ": ", say_beside(report, thread, kinds));
}

static const char *say_waited(const struct report *report, const struct finding *finding)
{
	const struct thread_report *thread = finding->contention.worst;
	double longest_ms = thread->sums.ns[FIGURE_LONGEST_WAIT].max / NSEC_PER_MSEC;
	const struct thread *busiest = &report->account.cpus[finding->victim].thread;
	const char *text = say("%s waited for a CPU for %s of the time", say_subject(thread),
			       say_share(report, finding->ns));

	if (longest_ms)
		text = say("%s, up to %.1f ms at once", text, longest_ms);
	if (busiest->tid &&
	    !contention_is_own(&finding->contention, report->workload->time, busiest))
		text = say("%s; the busiest on CPU %d was %s (pid %d)", text, finding->victim,
			   busiest->comm, busiest->pid);
	return text;
}

static const char *say_what(const struct report *report, const struct finding *finding)
{
	switch (finding->id) {
	case FINDING_BUSY_SIBLING:
		return say_shared(report, finding, "a busy sibling", THREAD_KINDS);
	case FINDING_POLLING_SIBLING:
		return say_shared(report, finding, "an idle sibling that polled", 0);
	case FINDING_SIBLING_IRQ:
		return say_shared(report, finding, "its sibling's interrupts", BIT(ACTOR_IRQ));
	case FINDING_RUN_QUEUE:
		return say_waited(report, finding);
	default:
		return say("%s was held back by cpu.max for %s of the time",
			   say_subject(finding->contention.worst), say_share(report, finding->ns));
	}
}

struct finding_text neighbour_finding_text(const struct report *report,
					   const struct finding *finding)
{
	return (struct finding_text){
		say("%s.%s", say_what(report, finding),
		    finding->over ? " That has since stopped." : ""),
		say_crowded(finding),
		say_sibling(report, finding),
	};
}

static const char *say_no_free_core(const struct report *report, const struct finding *finding)
{
	const char *where = report->workload->time->placements.nr_nodes ? " on its NUMA node" : "";

	if (finding->contention.machine_is_full)
		return "The machine is full, and there it is normal to share a core and to wait "
		       "for one. There is nowhere better to go.";
	return say("No other core%s is free, so the workload has nowhere better to go.", where);
}

static const char *say_quota(const struct report *report, const struct finding *finding)
{
	const struct quota *quota = finding->contention.quota;

	if (!quota)
		return "Its cgroup, or one above that, has a CPU quota, which could not be read.";
	return say(
		"cpu.max of %s allows %ld us in every %ld, which is %.3g %s.%s",
		*quota->cgroup ? quota->cgroup : "/", quota->quota_us, quota->period_us,
		quota_cpus(quota), quota_cpus(quota) > 1 ? "CPUs" : "of a CPU",
		finding->id == FINDING_THROTTLED ?
			"" :
			" How much of the waiting that explains, only the thread tracer can tell.");
}

const char *neighbour_cause_text(const struct report *report, const struct finding *finding,
				 enum cause cause)
{
	const char *siblings = say_cpus(&finding->siblings);

	switch (cause) {
	case CAUSE_IDLE_POLL:
		return "idle=poll makes every idle CPU spin.";
	case CAUSE_STATE_DISABLED:
		return say(
			"The states in which %s could sleep are disabled (cpuidle/stateN/disable).",
			siblings);
	case CAUSE_DMA_LATENCY:
		return say(
			"Wake-up latency is limited to %ld us through %s, which leaves only POLL.",
			report->idle->dma_most_us,
			latency_device_path(report->machine->dma.device));
	case CAUSE_RESUME_LATENCY:
		return say("power/pm_qos_resume_latency_us of %s leaves only POLL.", siblings);
	case CAUSE_POLL_STATE:
		return "The idle governor picks POLL for the sleeps that it expects to be "
		       "shortest.";
	case CAUSE_OWN_THREAD:
		if (report->workload->time->is_everything)
			return "The neighbour is a thread of the same process.";
		return finding->id == FINDING_RUN_QUEUE ?
			       "The workload's own threads take turns on one CPU." :
			       "The neighbour is the workload's own thread, so it is slowing "
			       "itself.";
	case CAUSE_IMMOVABLE:
		return finding->id == FINDING_SIBLING_IRQ ?
			       "The kernel ties these interrupts to their CPU: timers, IPIs and "
			       "softirqs follow the work that is done there, and so do a device's "
			       "per-CPU queues." :
			       "The kernel ties that thread to its CPU, where it does work that "
			       "others have queued.";
	case CAUSE_CPU_MAX:
		return say_quota(report, finding);
	default:
		return say_no_free_core(report, finding);
	}
}

const char *ssbd_origin_text(const struct report *report, const struct finding *finding)
{
	const struct placement *placement;
	const struct thread *from;
	const char *how, *who;

	if (finding->id != FINDING_TASK_SSBD || !finding->contention.worst)
		return NULL;
	placement = placement_of(&report->workload->time->placements,
				 finding->contention.worst->actor);
	if (!placement || !placement->ssbd_from.tid)
		return NULL;

	from = &placement->ssbd_from;
	how = placement->ssbd_by_seccomp ?
		      "a seccomp filter forces it on, as spec_store_bypass_disable=seccomp has it" :
	      from->ssbd == CONTROL_FORCED ? "it was forced on with prctl(2), for good" :
					     "it was asked for with prctl(2)";
	who = say("%s (%s %d)", from->comm, from->tid == from->pid ? "pid" : "thread", from->tid);
	if (from->tid == placement->actor.thread.tid)
		return say("It begins with %s, whose parent does not have it: %s, there or in a "
			   "program that started it and is gone.",
			   who, how);
	return say("It is inherited from %s, the first of its ancestors to have it: %s.", who, how);
}
