// SPDX-License-Identifier: GPL-2.0-only
#include "view/findings/neighbour_text.h"

#include "view/words/actor_text.h"
#include "view/words/tenant_text.h"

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
	const struct actor *victim = finding->contention.worst->actor;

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
		if (victim && victim->tenant.kind && !tenant_is_shared(&victim->tenant))
			return say("The neighbour is of %s too, which is slowing itself.",
				   say_tenant(&victim->tenant));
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
