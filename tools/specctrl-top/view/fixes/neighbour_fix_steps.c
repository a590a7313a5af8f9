// SPDX-License-Identifier: GPL-2.0-only
/* The steps of the fixes for a workload's neighbours, as commands and their undo. */
#include "view/fixes/neighbour_fix_text.h"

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
