// SPDX-License-Identifier: GPL-2.0-only
/* The fixes for a workload's neighbours: in words, and their steps in the shell. */
#include "view/actor_text.h"
#include "view/neighbour_text.h"

static const struct placement *placement_in(const struct report *report, const struct step *step)
{
	return &report->workload->time->placements.list[step->which];
}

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

	cpuset_remove(&busy, &finding->crowding.free);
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
	const struct quota *quota = finding->crowding.quota;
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
			    finding->crowding.starter ?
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

	if (fix->idle_holder)
		text.text =
			say("%s CPU %d may then be idle with IBRS on, which slows its core too: "
			    "check again, and apply the fix for that as well.",
			    text.text, fix->idle_holder - 1);
	return text;
}

static const char *place(const struct actor *actor, const char *cpus)
{
	if (actor->kind == ACTOR_IRQ)
		return say("echo %s > /proc/irq/%d/smp_affinity_list", cpus, actor->irq);
	return say("taskset -pc %s %d", cpus, actor->thread.tid);
}

/* A path that was made printable, or cut short, is not the cgroup's own; nor may one lead out. */
static bool is_exact(const char *cgroup)
{
	return !strchr(cgroup, '?') && !strstr(cgroup, "/..") && (!*cgroup || *cgroup == '/') &&
	       strlen(cgroup) < CGROUP_PATH_SIZE - 1;
}

static const char *write_file(const char *value, const char *cgroup, const char *file)
{
	return say("echo %s > %s", value, say_quoted(say(CGROUP_MOUNT "%s/%s", cgroup, file)));
}

static const char *write_cpuset(const char *group, const char *unit, const struct cpuset *cpus)
{
	if (unit)
		return say("systemctl set-property --runtime %s%s AllowedCPUs=%s",
			   *unit == '-' ? "-- " : "", say_quoted(unit), say_list(cpus));
	return write_file(say_list(cpus), group, "cpuset.cpus");
}

/*
 * The kernel does not let a cpuset that has threads be emptied again, so the undo gives it all that
 * it inherited. Before Linux 6.2 a change of cpuset also forgets the threads' own affinities.
 */
static struct step_text cpuset_step(const struct report *report, const struct fix *fix,
				    const struct placement *placement)
{
	const struct placements *all = &report->workload->time->placements;
	char group[CGROUP_PATH_SIZE];
	const char *unit = cgroup_group(placement->actor.cgroup, group), *undo;

	if (!is_exact(group))
		return (struct step_text){ .undo_by_hand = "put its old cpuset back" };
	undo = write_cpuset(group, unit,
			    cpuset_empty(&placement->group_cpus) ? &placement->group_permitted :
								   &placement->group_cpus);
	for (const struct placement *other = all->list; other < all->list + all->count; other++)
		if (!other->gone && cgroup_is_under(other->actor.cgroup, group) &&
		    !cpuset_equal(&other->affinity, &other->permitted))
			undo = say("%s; %s", undo,
				   place(&other->actor, say_list(&other->affinity)));
	return (struct step_text){ write_cpuset(group, unit, &fix->cpus), undo };
}

static struct step_text quota_step(const struct quota *quota, const struct step *step)
{
	if (!is_exact(quota->cgroup))
		return (struct step_text){ .undo_by_hand = "put the old quota back" };
	return (struct step_text){
		write_file(say("%ld %ld", step->value, quota->period_us), quota->cgroup, "cpu.max"),
		write_file(say("%ld %ld", step->was, quota->period_us), quota->cgroup, "cpu.max"),
	};
}

struct step_text neighbour_step_text(const struct report *report, const struct fix *fix,
				     const struct step *step)
{
	const struct placement *placement;

	if (step->setting == SETTING_CPU_MAX)
		return quota_step(&report->workload->time->placements.quotas[step->which], step);
	placement = placement_in(report, step);
	if (step->setting == SETTING_CPUSET)
		return cpuset_step(report, fix, placement);
	return (struct step_text){
		place(&placement->actor,
		      step->value == ANY_CPU ? say_list(&fix->cpus) : say("%ld", step->value)),
		place(&placement->actor, say_list(&placement->affinity)),
	};
}
