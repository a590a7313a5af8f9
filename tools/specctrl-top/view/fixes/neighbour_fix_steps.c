// SPDX-License-Identifier: GPL-2.0-only
/* The steps of the fixes for a workload's neighbours, as commands and their undo. */
#include "lib/text.h"
#include "view/fixes/cgroup_steps.h"
#include "view/fixes/managers.h"
#include "view/fixes/neighbour_fix_text.h"

#define WORKQUEUE_MASK "/sys/devices/virtual/workqueue/cpumask"
#define RT_SYSCTL_FILE "/etc/sysctl.d/99-specctrl-rt.conf"

/* "1,00000003", as the kernel reads a mask: in words of 32 bits, the highest first. */
static const char *say_mask(const struct cpuset *cpus)
{
	const char *text = NULL;

	for (int word = MAX(cpuset_last(cpus), 0) / 32; word >= 0; word--) {
		unsigned int bits = (unsigned int)(cpus->words[word / 2] >> (32 * (word % 2)));

		text = text ? say("%s,%08x", text, bits) : say("%x", bits);
	}
	return text;
}

static struct step_text steer_interrupt(const struct report *report, const struct placement *irq,
					const char *cpus)
{
	const char *file = say("/proc/irq/%d/smp_affinity_list", irq->actor.irq);

	return (struct step_text){
		say("echo %s > %s", cpus, file),
		say("echo %s > %s", say_list(&irq->affinity), file),
		.lasts = report->workload->time->placements.irqbalance ?
				 "only seconds without that ban; with it, until a reboot" :
				 "until a reboot, or until the driver sets the device up again",
	};
}

static const char *lasts_with_thread(const struct actor *actor)
{
	struct tenant_cgroup owner;

	tenant_cgroup_parse(&owner, actor->cgroup);
	if (owner.manager == MANAGER_SYSTEMD && !tenant_is_shared(&owner.tenant) &&
	    strstr(owner.id, ".service"))
		return say("as long as the thread; a restart of %s ends it", owner.id);
	return "as long as the thread";
}

static struct step_text place(const struct report *report, const struct fix *fix,
			      const struct step *step)
{
	const struct placement *placement = placement_in(report, step);
	const struct actor *actor = &placement->actor;
	struct cpuset cpus = step_cpus(fix, step, &placement->affinity);
	const char *was = say_list(&placement->affinity), *pin;
	struct tenant_cgroup owner;

	if (actor->kind == ACTOR_IRQ)
		return steer_interrupt(report, placement, say_list(&cpus));
	tenant_cgroup_parse(&owner, actor->cgroup);
	if (owner.vcpu == NO_VCPU)
		return (struct step_text){
			say("taskset -pc %s %d", say_list(&cpus), actor->thread.tid),
			say("taskset -pc %s %d", was, actor->thread.tid),
			.lasts = lasts_with_thread(actor),
		};
	pin = say("vcpupin %s %d", owner.id, owner.vcpu);
	return (struct step_text){
		say_virsh(say("%s %s", pin, say_list(&cpus))),
		say_virsh(say("%s %s", pin, was)),
		.lasts = LIBVIRT_KEEPS_IT,
	};
}

static const char *write_rps(const struct rps_queue *queue, const struct cpuset *cpus)
{
	const char *folder = say_quoted(say("/sys/class/net/%s/queues", queue->device));

	if (queue->number == ALL_QUEUES)
		return say("for q in %s/rx-*; do echo %s > \"$q\"/rps_cpus; done", folder,
			   say_mask(cpus));
	return say("echo %s > %s/rx-%d/rps_cpus", say_mask(cpus), folder, queue->number);
}

static struct step_text steer_packets(const struct rps_queue *queue, const struct fix *fix)
{
	if (strpbrk(queue->device, "/?") || *queue->device == '.')
		return (struct step_text){ .undo_by_hand = "put the old rps_cpus back" };
	return (struct step_text){
		write_rps(queue, &fix->cpus),
		write_rps(queue, &queue->cpus),
		.lasts = "until a reboot, or until the device's queues are set up again",
	};
}

/* A thread that a fix has made real-time passes that on to none of its children. */
static const char *set_policy(const struct actor *actor, enum policy policy)
{
	bool was_realtime = actor_is_realtime(actor);

	return say("chrt %s--%s -p %d %d",
		   policy_is_realtime(policy) && !was_realtime ? "--reset-on-fork " : "",
		   policy_ids[policy],
		   !policy_is_realtime(policy) ? 0 :
		   was_realtime		       ? actor->priority :
						 1,
		   actor->thread.tid);
}

static struct step_text rerank(const struct actor *actor, const struct step *step)
{
	struct step_text text = { .lasts = lasts_with_thread(actor) };

	if (step->setting == SETTING_POLICY) {
		text.command = set_policy(actor, step->value);
		text.undo_command = set_policy(actor, step->was);
	} else if (step->value != step->was) {
		text.command = say("renice --priority %ld -p %d", step->value, actor->thread.tid);
		text.undo_command = say("renice --priority %ld -p %d", step->was,
					actor->thread.tid);
	}
	return text;
}

static struct step_text set_rt_runtime(const struct step *step)
{
	return (struct step_text){
		say("echo %ld > /proc/sys/kernel/sched_rt_runtime_us", step->value),
		say("echo %ld > /proc/sys/kernel/sched_rt_runtime_us; rm -f " RT_SYSCTL_FILE,
		    step->was),
		.lasts = "until a reboot",
		.keep_command = say("echo kernel.sched_rt_runtime_us=%ld > " RT_SYSCTL_FILE,
				    step->value),
	};
}

static const struct survey *survey_of(const struct report *report)
{
	return &report->workload->time->placements.survey;
}

struct step_text neighbour_step_text(const struct report *report, const struct fix *fix,
				     const struct step *step)
{
	switch (step->setting) {
	case SETTING_PLACEMENT:
		return place(report, fix, step);
	case SETTING_POLICY:
	case SETTING_NICE:
		return rerank(&placement_in(report, step)->actor, step);
	case SETTING_CPUSET:
		return cpuset_step_text(report, fix, step);
	case SETTING_CPU_MAX:
	case SETTING_CPU_BURST:
	case SETTING_CPU_WEIGHT:
		return quota_step_text(report, fix, step);
	case SETTING_RPS:
		return steer_packets(&survey_of(report)->rps[step->which], fix);
	case SETTING_WORKQUEUES:
		return (struct step_text){
			say("echo %s > " WORKQUEUE_MASK, say_mask(&fix->cpus)),
			say("echo %s > " WORKQUEUE_MASK, say_mask(&survey_of(report)->workqueues)),
			.lasts = "until a reboot",
		};
	case SETTING_RT_RUNTIME:
		return set_rt_runtime(step);
	default:
		return (struct step_text){};
	}
}
