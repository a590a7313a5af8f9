// SPDX-License-Identifier: GPL-2.0-only
/* The fixes for a workload's neighbours, in words. */
#include "view/words/actor_text.h"
#include "view/fixes/neighbour_fix_text.h"

static const char *say_moved(const struct report *report, const struct fix *fix)
{
	const char *text = NULL;

	for (const struct step *step = fix->steps; step < fix->steps + fix->nr_steps; step++)
		text = say_joined(text, ", ",
				  say("%s%s", say_actor(&placement_in(report, step)->actor),
				      step->value == ANY_CPU ? "" :
							       say(" to CPU %ld", step->value)));
	return text;
}

static const char *say_room(const struct finding *finding, const struct fix *fix)
{
	struct cpuset busy = fix->cpus;

	cpuset_remove(&busy, &finding->contention.free);
	return say("%s%s", say_cpus(&fix->cpus),
		   cpuset_empty(&busy) ? ", where the cores are free" : "");
}

static struct fix_text move_interrupt(const struct report *report, const struct finding *finding,
				      const struct fix *fix)
{
	int irqbalance = report->workload->time->placements.irqbalance;
	struct fix_text text = {
		"move-interrupt",
		say("Steer %s to %s.", say_moved(report, fix), say_room(finding, fix)),
		"those CPUs take the load; it lasts until a reboot, or until the driver sets the "
		"device up again",
	};
	const char *bans = NULL;

	if (!irqbalance)
		return text;
	for (const struct step *step = fix->steps; step < fix->steps + fix->nr_steps; step++)
		bans = say_joined(bans, " ",
				  say("--banirq=%d", placement_in(report, step)->actor.irq));
	text.text =
		say("%s irqbalance (pid %d) may steer it back: first add %s to IRQBALANCE_ARGS, "
		    "and restart that service.",
		    text.text, irqbalance, bans);
	text.price = say("%s; without the ban, it may last only seconds", text.price);
	return text;
}

static struct fix_text move_workload(const struct report *report, const struct finding *finding,
				     const struct fix *fix)
{
	if (!fix->nr_steps)
		return (struct fix_text){
			"move-workload",
			say("Run the workload on free cores, with one thread on each (taskset -c): "
			    "there is room on %s.",
			    say_cpus(&fix->cpus)),
			"nothing keeps other work off those cores",
			.undo = "run it as before",
		};
	return (struct fix_text){
		"move-workload",
		say("Give %s a free core: move %s.", fix->nr_steps == 1 ? "it" : "each",
		    say_moved(report, fix)),
		"nothing keeps other work off that core; it lasts as long as the thread",
	};
}

static struct fix_text set_cpuset(const struct report *report, const struct finding *finding,
				  const struct fix *fix)
{
	char group[CGROUP_PATH_SIZE];
	const char *unit = cgroup_group(placement_in(report, fix->steps)->actor.cgroup, group);
	const char *lasts = unit ? "it lasts until a reboot, or without --runtime for good" :
				   "it lasts as long as the cgroup";

	if (fix->id == FIX_MOVE_UNIT)
		return (struct fix_text){
			"move-unit",
			say("Keep all of %s to %s.", unit, say_room(finding, fix)),
			say("the unit has fewer CPUs; %s", lasts),
		};
	return (struct fix_text){
		"whole-cores",
		say("Give %s whole cores, with a cpuset of %s.", unit ?: group,
		    say_room(finding, fix)),
		say("its threads lose their own pinning; other work may come there until its "
		    "cpusets leave those CPUs out; %s",
		    lasts),
	};
}

static struct fix_text raise_cpu_max(const struct report *report, const struct finding *finding,
				     const struct fix *fix)
{
	const struct quota *quota = finding->contention.quota;
	char group[CGROUP_PATH_SIZE];
	const char *lasting = "";

	if (!quota)
		return (struct fix_text){
			"raise-cpu-max",
			"Raise the quota: cpu.max, or cpu.cfs_quota_us under cgroups v1.",
			"the cgroup can take more CPU time from others",
			.undo = "put the old quota back",
		};
	if (cgroup_is_pod(quota->cgroup))
		lasting = "; the kubelet may put it back, so raise limits.cpu too";
	else if (cgroup_group(quota->cgroup, group))
		lasting = "; systemd may put it back, so raise the unit's CPUQuota= too";
	return (struct fix_text){
		"raise-cpu-max",
		"Raise the quota to the whole CPUs that its threads wanted.",
		say("the cgroup can take more CPU time from others%s", lasting),
	};
}

static struct fix_text describe(const struct report *report, const struct finding *finding,
				const struct fix *fix)
{
	switch (fix->id) {
	case FIX_MOVE_NEIGHBOUR:
		return (struct fix_text){
			"move-neighbour",
			say("Move %s to %s.", say_moved(report, fix), say_room(finding, fix)),
			say("it shares a core with whatever runs there; it lasts as long as the "
			    "thread%s",
			    finding->contention.spawning_parent ?
				    ", and passes to the processes that it starts from now on" :
				    ""),
		};
	case FIX_MOVE_INTERRUPT:
		return move_interrupt(report, finding, fix);
	case FIX_MOVE_WORKLOAD:
		return move_workload(report, finding, fix);
	case FIX_MOVE_UNIT:
	case FIX_OWN_CPUSET:
		return set_cpuset(report, finding, fix);
	case FIX_FULL_PCPUS:
		return (struct fix_text){
			"full-pcpus-only",
			"Have Kubernetes give the pod whole cores: set the kubelet's "
			"cpuManagerPolicy to static, with the option full-pcpus-only, and give "
			"the pod equal requests and limits, in CPUs that make up whole cores.",
			"the node must be drained, and then holds fewer pods",
			.undo = "restore the kubelet's configuration",
		};
	case FIX_STOP_POLLING:
		return (struct fix_text){
			"stop-polling",
			say("Have %s sleep instead of polling.",
			    fix->needs_reboot ? "idle CPUs" : say_cpus(&fix->cpus)),
			fix->needs_reboot ? "an idle CPU takes longer to wake" :
					    say("it may take %ld us to wake", fix->wake_us),
		};
	default:
		return raise_cpu_max(report, finding, fix);
	}
}

struct fix_text neighbour_fix_text(const struct report *report, const struct finding *finding,
				   const struct fix *fix)
{
	struct fix_text text = describe(report, finding, fix);

	if (fix->ibrs_sibling)
		text.text =
			say("%s CPU %d may then be idle with IBRS on, which slows its core too: "
			    "check again, and apply the fix for that as well.",
			    text.text, fix->ibrs_sibling - 1);
	return text;
}
