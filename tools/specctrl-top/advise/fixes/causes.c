// SPDX-License-Identifier: GPL-2.0-only
#include "advise/fixes/causes.h"

#include "advise/fixes/cores.h"
#include "advise/fixes/quota_need.h"
#include "advise/fixes/rank.h"

static bool has_left(const struct load *load)
{
	return load->placement &&
	       (load->placement->gone || !cpuset_meets(&load->placement->affinity, &load->seen));
}

/* It is over only if those that have left had most of its time. */
static bool culprits_have_left(const struct layout *layout)
{
	const struct finding *finding = layout->finding;
	double left_ns = 0, all_ns = 0;
	bool any = false;

	for_each_load(load, layout) {
		if (!load->is_culprit)
			continue;
		/* The workload's own threads end with it, and will be back with its next run. */
		if (!has_left(load) || (load->placement->gone && load_is_own(layout, load)))
			return false;
		any = true;
	}
	for_each_part(part, group_parts(finding->contention.worst, finding_state(finding->id))) {
		const struct load *load = layout_load_of(layout, part->actor);

		if (!actor_is_of(part->actor, layout->complaint.kinds))
			continue;
		all_ns += part->ns.min;
		left_ns += load && load->is_culprit ? part->ns.min : 0;
	}
	return any && (layout->complaint.state == THREAD_STALLED ||
		       (left_ns && left_ns >= MAJORITY_SHARE * all_ns));
}

static bool victims_have_moved(const struct layout *layout)
{
	for_each_load(load, layout)
		if (load->victim && (!has_left(load) || load->placement->gone))
			return false;
	return true;
}

static bool waited_for(const struct layout *layout, enum actor_kind kind)
{
	return layout->complaint.state == THREAD_RUNNABLE && layout->complaint.kinds & BIT(kind) &&
	       parts_time(&layout->loads->victim->behind, BIT(kind)).max;
}

static bool quota_is_lifted(const struct layout *layout)
{
	const struct placement *victim = layout_victim_placement(layout);
	bool any_read = false;

	for_each_quota(quota, layout->placements) {
		if (!victim || !quota_limits(quota, victim))
			continue;
		if (quota->quota_us)
			return false;
		any_read = true;
	}
	return any_read;
}

bool contention_is_over(const struct layout *layout)
{
	const struct load *victim = layout->loads;

	if (waited_for(layout, ACTOR_QUOTA))
		return quota_is_lifted(layout);
	if (waited_for(layout, ACTOR_RT_BUDGET))
		return (survey_rt_share(layout->survey) >= 1 && !load_has_own_budget(victim)) ||
		       (victim->policy && !load_is_realtime(victim));
	return victims_have_moved(layout) || culprits_have_left(layout);
}

static bool is_waiting(const struct layout *layout)
{
	return layout->finding->id == FINDING_RUN_QUEUE || layout->finding->id == FINDING_STALL;
}

/*
 * The worst victim may be the culprit of another, but is not its own. Where nothing tells whom it
 * waited for, that is its own kind if they left little other work.
 */
static bool is_own_thread(const struct layout *layout)
{
	const struct workload_report *workload = layout->report->workload;
	int cpu = layout->finding->victim;

	for_each_load(load, layout)
		if (load->is_culprit && load != layout->loads && load_is_own(layout, load))
			return true;
	return layout->finding->id == FINDING_RUN_QUEUE && !workload->time->has_stalls &&
	       workload->nr_threads > 1 && !workload->time->is_everything &&
	       workload->cpus[cpu].sums.ns[FIGURE_RAN].min >=
		       MAJORITY_SHARE * layout->report->account.cpus[cpu].busy.max &&
	       cpu_busy(layout->report, cpu) >= MAJORITY_SHARE;
}

static bool is_immovable(const struct layout *layout)
{
	const struct contention *contention = &layout->finding->contention;

	for (int i = 0; i < contention->nr_neighbours; i++) {
		const struct actor *actor = contention->neighbours[i];
		const struct load *load = layout_load_of(layout, actor);

		/* A thread outside our pid namespace has no load, as nothing can be read of it. */
		if (load ? !(load->placement && placement_is_immovable(load->placement)) :
			   actor->kind != ACTOR_IRQ && !actor->thread.tid)
			return false;
	}
	return contention->nr_neighbours;
}

/* Threads that share a core need cores, and threads that wait need CPUs. */
static bool is_cpuset_small(const struct layout *layout)
{
	const struct placement *victim = layout_victim_placement(layout);

	if (!victim || cpuset_covers(&victim->permitted, &layout->roaming) ||
	    !is_own_thread(layout))
		return false;
	return own_demand(layout) - layout->report->threshold >
	       (is_waiting(layout) ? cpuset_count(&victim->permitted) :
				     count_cores(layout->machine, &victim->permitted));
}

static bool is_unbalanced(const struct layout *layout)
{
	const struct cpuset *allowed = &layout->loads->allowed;

	if (!is_waiting(layout) || !layout->loads->placement ||
	    !cpuset_covers(&layout->machine->isolated, allowed) || cpuset_count(allowed) < 2)
		return false;
	for_each_cpu(cpu, allowed)
		if (cpu_busy(layout->report, cpu) < layout->report->threshold)
			return true;
	return false;
}

static bool is_outweighed(const struct layout *layout)
{
	for_each_load(load, layout)
		if (is_waiting(layout) && load->is_culprit &&
		    waits_behind(layout, NULL, layout->loads, load) >= 2)
			return true;
	return false;
}

static bool is_steered(const struct layout *layout)
{
	return layout_first(layout, LOAD_RPS);
}

static bool has_unbound_work(const struct layout *layout)
{
	return layout_first(layout, LOAD_WORKQUEUES);
}

static bool is_throttled(const struct layout *layout)
{
	return layout->finding->contention.quota || waited_for(layout, ACTOR_QUOTA);
}

/* Without the tracer, it shows as waiting on a CPU that nobody else wanted. */
static bool is_out_of_rt_budget(const struct layout *layout)
{
	const struct load *victim = layout->loads;

	if (layout->report->workload->time->has_stalls)
		return waited_for(layout, ACTOR_RT_BUDGET);
	return is_waiting(layout) && load_is_realtime(victim) &&
	       victim->ran >= survey_rt_share(layout->survey) - layout->report->threshold;
}

static bool yields_to_fair_server(const struct layout *layout)
{
	return waited_for(layout, ACTOR_FAIR_SERVER);
}

static bool has_no_free_core(const struct layout *layout)
{
	return cpuset_empty(&layout->finding->contention.free) && !is_throttled(layout) &&
	       !is_out_of_rt_budget(layout) && !is_unbalanced(layout);
}

unsigned int contention_causes(const struct layout *layout)
{
	static bool (*const tests[NR_CAUSES])(const struct layout *layout) = {
		[CAUSE_OWN_THREAD] = is_own_thread,
		[CAUSE_IMMOVABLE] = is_immovable,
		[CAUSE_SMALL_CPUSET] = is_cpuset_small,
		[CAUSE_UNBALANCED] = is_unbalanced,
		[CAUSE_LOW_PRIORITY] = is_outweighed,
		[CAUSE_RPS] = is_steered,
		[CAUSE_WORKQUEUES] = has_unbound_work,
		[CAUSE_CPU_MAX] = is_throttled,
		[CAUSE_RT_BUDGET] = is_out_of_rt_budget,
		[CAUSE_FAIR_SERVER] = yields_to_fair_server,
		[CAUSE_NO_FREE_CORE] = has_no_free_core,
	};
	unsigned int causes = 0;

	for (int cause = 0; cause < NR_CAUSES; cause++)
		if (tests[cause] && tests[cause](layout))
			causes |= BIT(cause);
	return causes;
}
