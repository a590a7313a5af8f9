// SPDX-License-Identifier: GPL-2.0-only
/* Candidates that change a cpuset, and so hold for every thread of a cgroup, born or not. */
#include <stdlib.h>

#include "advise/fixes/candidates.h"
#include "lib/text.h"

#define MAX_REFUSED_CORES 4

/* Before Linux 6.2 a thread that is put in a cpuset forgets its own affinity. */
static bool keeps_affinities(const struct machine *machine)
{
	char *rest;
	long major = strtol(machine->kernel.release, &rest, 10);

	return major > 6 || (major == 6 && *rest == '.' && strtol(rest + 1, NULL, 10) >= 2);
}

/* To give one unit a cpuset, systemd gives one to each of the others in its slice. */
static bool may_enable_cpusets(const struct layout *layout)
{
	const struct survey *survey = layout->survey;

	return survey->has_unified_cpusets && cpuset_empty(&layout->machine->isolated) &&
	       (keeps_affinities(layout->machine) ||
		(survey->saw_everyone && !survey->nr_residents &&
		 cpuset_equal(&survey->roaming, &layout->machine->online)));
}

/* Its members must have been counted, and have no pins that the change would undo. */
static bool may_set_cpuset(const struct layout *layout, const struct placement *placement,
			   struct tenant_cgroup *owner)
{
	if (!placement || placement->gone || !placement->group_threads || placement->group_pinned)
		return false;
	tenant_cgroup_parse(owner, placement->group);
	if (cgroup_is_pod(placement->group) || owner->tenant.kind == TENANT_VM ||
	    tenant_is_shared(&owner->tenant))
		return false;
	/* A cpuset further in would still hold. Podman's own is such a one, and it changes that. */
	if (strlen(placement->limited_by) > strlen(placement->group) &&
	    owner->manager != MANAGER_PODMAN)
		return false;
	return placement->has_cpuset ||
	       (owner->manager == MANAGER_SYSTEMD && may_enable_cpusets(layout));
}

/* Counts the workload's threads in @group. */
static size_t own_threads_in(const struct layout *layout, const char *group)
{
	const struct workload_report *workload = layout->report->workload;
	size_t count = 0;

	for_each_group(thread, &workload->threads)
		count += cgroup_is_under(thread->actor->cgroup, group) &&
			 contention_is_own(&layout->finding->contention, workload->time,
					   &thread->actor->thread);
	return count;
}

/*
 * The unit only ever loses CPUs: those of the victims' cores, and those that others have claimed.
 */
void confine_culprit_s_unit(const struct layout *layout, struct fix *fix)
{
	struct tenant_cgroup owner;

	fix->id = FIX_MOVE_UNIT;
	for_each_load(load, layout) {
		if (!load->is_culprit || load->kind != LOAD_THREAD || load_is_realtime(load) ||
		    !may_set_cpuset(layout, load->placement, &owner) || !owner.manager ||
		    own_threads_in(layout, load->placement->group))
			continue;
		fix->cpus = load->placement->permitted;
		cpuset_remove(&fix->cpus, &layout->victim_cores);
		cpuset_remove(&fix->cpus, &layout->claimed);
		cpuset_remove(&fix->cpus, &layout->machine->isolated);
		if (!cpuset_empty(&fix->cpus))
			fix_add_step(fix, SETTING_CPUSET, placement_index(layout, load->placement),
				     0, 0);
		return;
	}
}

/* Adds free cores to the fix's CPUs, until the workload has one for each CPU that it wants. */
static void add_cores(const struct layout *layout, struct fix *fix, const struct cpuset *permitted)
{
	struct cpuset free = layout->free;
	int refused = 0, cpu;

	cpuset_and(&free, permitted);
	cpuset_remove(&free, &fix->cpus);
	cpuset_remove(&free, &layout->machine->isolated);
	placements_keep_node(layout->placements, layout->finding->victim, &free);
	while ((cpuset_empty(&fix->cpus) ||
		count_cores(layout->machine, &fix->cpus) <
			own_demand(layout) - layout->report->threshold) &&
	       refused < MAX_REFUSED_CORES &&
	       (cpu = take_best_cpu(layout, layout->loads, &free)) >= 0) {
		struct cpuset before = fix->cpus, core = {};

		cpuset_add(&core, cpu);
		machine_add_siblings(layout->machine, &core);
		cpuset_and(&core, permitted);
		cpuset_and(&core, &layout->machine->online);
		cpuset_or(&fix->cpus, &core);
		/*
		 * Too few cores harm the workload itself, so only a set that is large enough is
		 * tried.
		 */
		if (cpuset_count(&fix->cpus) >= own_demand(layout) - layout->report->threshold &&
		    try_fix(layout, fix) == OUTCOME_HARMS) {
			fix->cpus = before;
			refused++;
		}
	}
}

void widen_cpuset(const struct layout *layout, struct fix *fix)
{
	const struct placement *victim = layout_victim_placement(layout);
	struct tenant_cgroup owner;

	if (!(layout->finding->present.mask & BIT(CAUSE_SMALL_CPUSET)) ||
	    !may_set_cpuset(layout, victim, &owner))
		return;
	fix->id = FIX_WIDEN_CPUSET;
	fix->cpus = victim->permitted;
	fix_add_step(fix, SETTING_CPUSET, placement_index(layout, victim), 0, 0);
	add_cores(layout, fix, &victim->group_permitted);
	if (cpuset_equal(&fix->cpus, &victim->permitted))
		fix->nr_steps = 0;
}

/* Whether the workload is all of the cgroup, and the cgroup all of the workload. */
static bool has_group_to_itself(const struct layout *layout, const struct placement *victim)
{
	const struct workload_report *workload = layout->report->workload;
	size_t inside = own_threads_in(layout, victim->group);

	if (workload->time->is_everything)
		return layout->loads->actor && victim->group_processes == 1;
	return inside == workload->threads.count &&
	       MAX(inside, workload->time->nr_threads) >= (size_t)victim->group_threads;
}

void give_whole_cores(const struct layout *layout, struct fix *fix)
{
	const struct placement *victim = layout_victim_placement(layout);
	struct tenant_cgroup owner;

	if (layout->finding->present.mask & BIT(CAUSE_SMALL_CPUSET) ||
	    !may_set_cpuset(layout, victim, &owner) || !has_group_to_itself(layout, victim))
		return;
	fix->id = FIX_OWN_CPUSET;
	fix_add_step(fix, SETTING_CPUSET, placement_index(layout, victim), 0, 0);
	add_cores(layout, fix, &victim->group_permitted);
	if (cpuset_empty(&fix->cpus))
		fix->nr_steps = 0;
}

/* The kubelet keeps only other pods off a pod's cores. */
void give_pod_whole_cores(const struct layout *layout, struct fix *fix)
{
	const struct placement *victim = layout_victim_placement(layout);
	bool any_pod = false;

	for_each_load(load, layout)
		any_pod |= load->is_culprit && load->actor && cgroup_is_pod(load->actor->cgroup) &&
			   !load_is_own(layout, load);
	if (!victim || !cgroup_is_pod(victim->actor.cgroup) || !any_pod)
		return;
	fix->id = FIX_FULL_PCPUS;
	fix_add_step(fix, SETTING_WORKLOAD_CPUS, 0, 0, 0);
	add_cores(layout, fix, &layout->machine->online);
}
