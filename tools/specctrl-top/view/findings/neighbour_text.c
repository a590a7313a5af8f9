// SPDX-License-Identifier: GPL-2.0-only
#include "view/findings/neighbour_text.h"

#include "view/fixes/cgroup_steps.h"
#include "view/fixes/company_text.h"
#include "view/words/actor_text.h"
#include "view/words/tenant_text.h"

struct context {
	const struct report *report;
	const struct finding *finding;
	const struct contention *contention;
	const struct placements *placements;
	const struct placement *victim; /* or NULL */
};

static const char *state_disabled(const struct context *c)
{
	return say("The states in which %s could sleep are disabled (cpuidle/stateN/disable).",
		   say_cpus(&c->finding->siblings));
}

static const char *dma_latency(const struct context *c)
{
	return say("Wake-up latency is limited to %ld us through %s, which leaves only POLL.",
		   c->report->idle->dma_most_us,
		   latency_device_path(c->report->machine->dma.device));
}

static const char *resume_latency(const struct context *c)
{
	return say("power/pm_qos_resume_latency_us of %s leaves only POLL.",
		   say_cpus(&c->finding->siblings));
}

static const char *own_thread(const struct context *c)
{
	const struct actor *victim = c->contention->worst->actor;

	if (victim && victim->tenant.kind && !tenant_is_shared(&victim->tenant))
		return say("The neighbour is of %s too, which is slowing itself.",
			   say_tenant(&victim->tenant));
	if (c->report->workload->time->is_everything)
		return "The neighbour is a thread of the same process.";
	return finding_state(c->finding->id) == THREAD_RUNNABLE ?
		       "The workload's own threads take turns on one CPU." :
		       "The neighbour is the workload's own thread, so it is slowing itself.";
}

static const char *immovable(const struct context *c)
{
	if (c->contention->neighbours[0]->kind == ACTOR_IRQ)
		return "The kernel ties these interrupts to their CPU: timers, IPIs and softirqs "
		       "follow the work that is done there, and so do the queues that it manages "
		       "for a device.";
	return "The kernel ties that thread to its CPU, where it does work that others have "
	       "queued.";
}

static const char *small_cpuset(const struct context *c)
{
	const char *cgroup = *c->victim->limited_by ? c->victim->limited_by :
						      c->victim->actor.cgroup;

	return say("cpuset.cpus of %s allows only %s, and its threads want %.1f CPUs.", cgroup,
		   say_cpus(&c->victim->permitted), c->contention->demand);
}

static const char *unbalanced(const struct context *c)
{
	return say("It may run on %s, but those are isolated, and the kernel spreads no threads "
		   "among isolcpus: each stays where it started.",
		   say_cpus(&c->victim->affinity));
}

static const char *low_priority(const struct context *c)
{
	const struct actor *actor = &c->victim->actor;

	for (int i = 0; i < c->contention->nr_neighbours; i++) {
		const struct placement *rival = placement_of(c->placements,
							     c->contention->neighbours[i]);

		if (rival && actor_is_realtime(&rival->actor))
			return "Its rival is real-time, and keeps the CPU for as long as it likes.";
	}
	if (actor->policy == POLICY_IDLE)
		return "It has SCHED_IDLE, and so gives way to every other thread.";
	if (actor->priority > 0)
		return say("It has a nice value of %d, and so gets less of a CPU than its rival.",
			   actor->priority);
	return "Its rival has a lower nice value, or a cgroup of greater weight, and so gets more "
	       "of the CPU.";
}

static const char *rps(const struct context *c)
{
	const struct survey *survey = &c->placements->survey;
	struct cpuset cores = c->finding->cpus;
	const char *queues = NULL;

	machine_add_siblings(c->report->machine, &cores);
	for (const struct rps_queue *queue = survey->rps; queue < survey->rps + survey->nr_rps;
	     queue++)
		if (cpuset_meets(&queue->cpus, &cores))
			queues = say_joined(
				queues, ", ",
				say("%s%s to %s", queue->device,
				    queue->number == ALL_QUEUES ? "" : say(" rx-%d", queue->number),
				    say_cpus(&queue->cpus)));
	return say("RPS (rps_cpus) steers received packets there: %s.", queues);
}

static const char *workqueues(const struct context *c)
{
	const struct cpuset *cpus = &c->placements->survey.workqueues;

	return say("That is one of the kernel's unbound workers, which go by the workqueues' "
		   "cpumask%s.",
		   cpuset_empty(cpus) ? "" : say(": %s", say_cpus(cpus)));
}

static const char *cpu_max(const struct context *c)
{
	const struct quota *quota = c->contention->quota;

	if (!quota)
		return "Its cgroup, or one above that, has a CPU quota, which could not be read: "
		       "look at cpu.max, or cpu.cfs_quota_us under cgroup v1.";
	return say(
		"%s of %s allows %ld us in every %ld, which is %.3g %s.%s",
		quota_file(quota, SETTING_CPU_MAX), *quota->cgroup ? quota->cgroup : "/",
		quota->quota_us, quota->period_us, quota_cpus(quota),
		quota_cpus(quota) > 1 ? "CPUs" :
		quota_cpus(quota) < 1 ? "of a CPU" :
					"CPU",
		c->finding->id == FINDING_THROTTLED ?
			"" :
			" How much of the waiting that explains, only the thread tracer can tell.");
}

static const char *rt_budget(const struct context *c)
{
	const struct survey *survey = &c->placements->survey;

	if (c->victim && c->victim->actor.policy == POLICY_DEADLINE)
		return "Its own SCHED_DEADLINE runtime is less than it needs; chrt -p shows it.";
	if (!survey->rt_period_us)
		return "kernel.sched_rt_runtime_us limits real-time threads on every CPU, so no "
		       "move can help.";
	return say("kernel.sched_rt_runtime_us lets real-time threads have %ld us in every %ld, on "
		   "every CPU, so no move can help. A thread that slept for the rest would not be "
		   "stopped.",
		   survey->rt_runtime_us, survey->rt_period_us);
}

static const char *say_claims(const struct context *c)
{
	const struct survey *survey = &c->placements->survey;
	const char *residents = say_residents(c->report, &c->contention->claimed);
	bool kubelet = cpuset_meets(&survey->reserved, &c->contention->claimed) ||
		       cpuset_meets(&survey->exclusive, &c->contention->claimed);
	const char *pins = residents ? say("threads are pinned there (%s)", residents) : NULL;

	if (kubelet)
		return say_joined(pins, ", and ", "the kubelet keeps CPUs there");
	return pins ?: "threads are pinned there";
}

static const char *no_free_core(const struct context *c)
{
	const char *where = c->placements->nr_nodes ? " on its NUMA node" : "";

	if (c->contention->machine_is_full)
		return "The machine is full, and there it is normal to share a core and to wait "
		       "for one. No move can help.";
	if (cpuset_empty(&c->contention->claimed))
		return say("No other core%s is free.", where);
	return say("No other core%s is free. Little ran on %s, but %s.", where,
		   say_cpus(&c->contention->claimed), say_claims(c));
}

static const char *say_lack(const struct context *c)
{
	const struct contention *contention = c->contention;
	unsigned int mask = c->finding->present.mask;
	double cores = fmax(ceil(contention->demand - c->report->threshold), 1);

	if (mask & BIT(CAUSE_CPU_MAX) && contention->quota)
		return contention->would_harm ?
			       "A greater quota would take the time from others: the machine lacks "
			       "idle CPUs where this cgroup may run." :
			       "The quota already covers the CPUs that it may use.";
	if (mask & BIT(CAUSE_RT_BUDGET) && c->victim && c->victim->actor.policy == POLICY_DEADLINE)
		return "Only its owner can say how much runtime it should have.";
	if (mask & (BIT(CAUSE_CPU_MAX) | BIT(CAUSE_RT_BUDGET)))
		return contention->would_harm ? "A greater budget could starve ordinary threads: "
						"the machine lacks a "
						"CPU that only this one needs." :
						"Too little is known of that limit to change it.";
	if (mask & BIT(CAUSE_NO_FREE_CORE))
		return say(
			"The machine lacks %.0f free %s for this workload: take other work off it, "
			"or run the workload on another.",
			cores, cores > 1 ? "cores" : "core");
	if (contention->would_harm)
		return say(
			"There is room on %s, but too little: what a move sent there would crowd "
			"other work, or itself.",
			say_cpus(&contention->free));
	if (c->victim && cgroup_is_pod(c->victim->actor.cgroup))
		return say(
			"There is room on %s, but the kubelet decides where a pod runs: give this "
			"one CPUs of its own, or run it on another node.",
			say_cpus(&contention->free));
	if (c->victim && !cpuset_meets(&c->victim->permitted, &contention->free))
		return say("There is room on %s, but its cpuset allows only %s, and may hold more "
			   "than this workload.",
			   say_cpus(&contention->free), say_cpus(&c->victim->permitted));
	return say("There is room on %s, but no move that can be made is known to end this.",
		   say_cpus(&contention->free));
}

static const char *no_safe_fix(const struct context *c)
{
	return say("No change is both safe and enough. %s", say_lack(c));
}

static const struct {
	const char *(*write)(const struct context *context);
	const char *text; /* where it is always the same */
} causes[NR_CAUSES] = {
	[CAUSE_IDLE_POLL] = { .text = "idle=poll makes every idle CPU spin." },
	[CAUSE_STATE_DISABLED] = { state_disabled },
	[CAUSE_DMA_LATENCY] = { dma_latency },
	[CAUSE_RESUME_LATENCY] = { resume_latency },
	[CAUSE_POLL_STATE] = { .text = "The idle governor picks POLL for the sleeps that it "
				       "expects to be shortest." },
	[CAUSE_OWN_THREAD] = { own_thread },
	[CAUSE_IMMOVABLE] = { immovable },
	[CAUSE_SMALL_CPUSET] = { small_cpuset },
	[CAUSE_UNBALANCED] = { unbalanced },
	[CAUSE_LOW_PRIORITY] = { low_priority },
	[CAUSE_RPS] = { rps },
	[CAUSE_WORKQUEUES] = { workqueues },
	[CAUSE_CPU_MAX] = { cpu_max },
	[CAUSE_RT_BUDGET] = { rt_budget },
	[CAUSE_FAIR_SERVER] = { .text = "An ordinary thread wants the same CPU, and the kernel's "
					"fair server keeps it from starving. Part the two, and the "
					"server takes nothing." },
	[CAUSE_NO_FREE_CORE] = { no_free_core },
	[CAUSE_NO_SAFE_FIX] = { no_safe_fix },
};

const char *neighbour_cause_text(const struct report *report, const struct finding *finding,
				 enum cause cause)
{
	const struct context context = { report, finding, &finding->contention,
					 &report->workload->time->placements,
					 finding->contention.placement };

	return causes[cause].text ?: causes[cause].write(&context);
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
