// SPDX-License-Identifier: GPL-2.0-only
/* Candidates that give threads, interrupts or the kernel's own work another affinity. */
#include "advise/fixes/candidates.h"
#include "advise/fixes/cores.h"
#include "lib/text.h"

/* So many CPUs are tried for each load. They are tried best first, so more would rarely help. */
#define MAX_TRIES 6

/* All that a machine's or a user's init starts from then on would take after it. */
static bool starts_everything(const struct actor *actor)
{
	return !may_move_parent(actor->thread.pid) ||
	       text_is(strrchr(actor->cgroup, '/') ?: "", "/init.scope");
}

bool may_change_thread(const struct placement *placement)
{
	return placement && !placement->gone && !starts_everything(&placement->actor) &&
	       placement->actor.policy != POLICY_DEADLINE;
}

/* A kubelet that manages CPUs writes its containers' cpusets again, and so their affinities. */
static bool may_move(const struct layout *layout, const struct load *load)
{
	const struct placement *placement = load->placement;

	if (!placement || placement->gone || placement_is_immovable(placement))
		return false;
	return load->kind == LOAD_IRQ ||
	       (may_change_thread(placement) && (!cgroup_is_pod(placement->actor.cgroup) ||
						 layout->survey->kubelet == KUBELET_NONE));
}

/* In order of weight. Much of the kernel's own work lands on the core of CPU 0. */
static int merit(const struct layout *layout, const struct load *load, int cpu)
{
	const struct cpuset *isolated = &layout->machine->isolated;
	bool wants_isolation = cpuset_meets(&load->seen, isolated) ||
			       (load_is_realtime(load) && load->demand >= NOISY);
	struct cpuset near = layout->machine->online, core = {};
	int merit = 0;

	cpuset_add(&core, cpu);
	machine_add_siblings(layout->machine, &core);
	placements_keep_node(layout->placements, layout->finding->victim, &near);
	merit = 2 * merit + cpuset_has(&layout->quiet, cpu);
	merit = 2 * merit + cpuset_has(&load->allowed, cpu);
	merit = 2 * merit + cpuset_has(&layout->free, cpu);
	merit = 2 * merit + cpuset_has(&near, cpu);
	merit = 2 * merit + (ibrs_sibling_of(layout->report, cpu) < 0);
	merit = 2 * merit + (cpuset_has(isolated, cpu) == wants_isolation);
	return 2 * merit + !cpuset_has(&core, 0);
}

int take_best_cpu(const struct layout *layout, const struct load *load, struct cpuset *cpus)
{
	int best = -1, most = -1;
	struct cpuset core = {};

	for_each_cpu(cpu, cpus) {
		int its = merit(layout, load, cpu);

		if (its > most) {
			most = its;
			best = cpu;
		}
	}
	if (best < 0)
		return -1;
	cpuset_add(&core, best);
	machine_add_siblings(layout->machine, &core);
	cpuset_remove(cpus, &core);
	return best;
}

/* Adds a step that pins @load to the best of @cpus where it harms nobody, and takes that core. */
static void pin(const struct layout *layout, struct fix *fix, const struct load *load,
		const struct cpuset *permitted, struct cpuset *cpus)
{
	struct cpuset left = *cpus, core = {};

	cpuset_and(&left, permitted);
	for (int tries = 0, cpu; tries < MAX_TRIES && fix->nr_steps < MAX_STEPS &&
				 (cpu = take_best_cpu(layout, load, &left)) >= 0;
	     tries++) {
		fix_add_step(fix, SETTING_PLACEMENT, placement_index(layout, load->placement), cpu,
			     0);
		if (try_fix(layout, fix) != OUTCOME_HARMS) {
			cpuset_add(&core, cpu);
			machine_add_siblings(layout->machine, &core);
			cpuset_remove(cpus, &core);
			return;
		}
		fix->nr_steps--;
		fix->dropped_harm = true;
	}
}

/* The free cores that the scheduler spreads work over, on the victim's node if there are any. */
static struct cpuset room_within(const struct layout *layout, const struct cpuset *allowed)
{
	struct cpuset cpus = layout->free, near;

	cpuset_and(&cpus, allowed);
	cpuset_remove(&cpus, &layout->machine->isolated);
	near = cpus;
	placements_keep_node(layout->placements, layout->finding->victim, &near);
	return cpuset_empty(&near) ? cpus : near;
}

/* If the fix is harmful, it loses the cores that anybody uses at all, with that of CPU 0. */
static void shun_used_cores(const struct layout *layout, struct fix *fix)
{
	struct cpuset used = {};

	if (try_fix(layout, fix) != OUTCOME_HARMS)
		return;
	cpuset_add(&used, 0);
	for_each_cpu(cpu, &fix->cpus)
		if (layout->others[cpu] >= UNTOUCHED)
			cpuset_add(&used, cpu);
	for_each_resident(resident, layout->survey)
		if (!cpuset_meets(&resident->affinity, &layout->victim_cores))
			cpuset_or(&used, &resident->affinity);
	cpuset_and(&used, &layout->machine->present);
	machine_add_siblings(layout->machine, &used);
	cpuset_remove(&fix->cpus, &used);
}

static bool is_stranger(const struct layout *layout, const struct load *load)
{
	return load->is_culprit && may_move(layout, load) && !load_is_own(layout, load);
}

/* One that somebody has placed or has made real-time keeps to one CPU, wherever it goes. */
static bool is_placed_on_purpose(const struct layout *layout, const struct load *load)
{
	struct cpuset elsewhere = load->allowed;

	cpuset_remove(&elsewhere, &layout->victim_cores);
	return load->kind == LOAD_THREAD && (cpuset_empty(&elsewhere) || load_is_realtime(load));
}

static void move_culprits(const struct layout *layout, struct fix *fix)
{
	struct cpuset free = layout->free, allowed = {};

	fix->id = FIX_MOVE_INTERRUPT;
	for_each_load(load, layout) {
		struct cpuset permitted;

		if (!is_stranger(layout, load))
			continue;
		if (load->kind == LOAD_THREAD)
			fix->id = FIX_MOVE_NEIGHBOUR;
		if (load->kind == LOAD_THREAD && !is_placed_on_purpose(layout, load)) {
			cpuset_or(&allowed, &load->allowed);
			continue;
		}
		/* Isolated CPUs are kept for threads that need them. */
		permitted = load->placement->permitted;
		if (!load_is_realtime(load) &&
		    !cpuset_meets(&load->seen, &layout->machine->isolated))
			cpuset_remove(&permitted, &layout->machine->isolated);
		if (load->kind == LOAD_THREAD &&
		    !cpuset_covers(&layout->victim_cores, &load->allowed))
			cpuset_and(&permitted, &load->allowed);
		pin(layout, fix, load, &permitted, &free);
	}

	cpuset_and(&allowed, &free);
	fix->cpus = room_within(layout, &allowed);
	for_each_load(load, layout)
		if (is_stranger(layout, load) && load->kind == LOAD_THREAD &&
		    !is_placed_on_purpose(layout, load) &&
		    cpuset_meets(&load->allowed, &fix->cpus) && fix->nr_steps < MAX_STEPS)
			fix_add_step(fix, SETTING_PLACEMENT,
				     placement_index(layout, load->placement), ANY_CPU, 0);
	if (!cpuset_empty(&fix->cpus))
		shun_used_cores(layout, fix);
}

static bool any_is_placed_on_purpose(const struct layout *layout)
{
	for_each_load(load, layout)
		if (is_stranger(layout, load) && is_placed_on_purpose(layout, load))
			return true;
	return false;
}

void move_roaming_culprits(const struct layout *layout, struct fix *fix)
{
	if (!any_is_placed_on_purpose(layout))
		move_culprits(layout, fix);
}

void move_pinned_culprits(const struct layout *layout, struct fix *fix)
{
	if (any_is_placed_on_purpose(layout))
		move_culprits(layout, fix);
}

/* libvirt pins a vCPU with a cpuset of its own, which virsh changes too. */
static const struct cpuset *within_reach(const struct placement *placement)
{
	struct tenant_cgroup owner;

	tenant_cgroup_parse(&owner, placement->actor.cgroup);
	return owner.vcpu == NO_VCPU ? &placement->permitted : &placement->group_permitted;
}

/* Of victims that crowd each other, the last is left in peace where it is. */
void move_victims(const struct layout *layout, struct fix *fix)
{
	struct cpuset cpus = layout->quiet;

	fix->id = FIX_MOVE_WORKLOAD;
	placements_keep_node(layout->placements, layout->finding->victim, &cpus);
	/* With no core to spare, an idle sibling is still better than a queue. */
	if (layout->finding->id == FINDING_RUN_QUEUE)
		for_each_cpu(cpu, &layout->victim_cores)
			if (report_is_online(layout->report, cpu) &&
			    cpu_busy(layout->report, cpu) < layout->report->threshold)
				cpuset_add(&cpus, cpu);
	for_each_load(load, layout) {
		if (!load->victim || !may_move(layout, load))
			continue;
		try_fix(layout, fix);
		if (!(fix->forecast.cured & BIT(load - layout->loads)))
			pin(layout, fix, load, within_reach(load->placement), &cpus);
	}
}

/* Where no thread is left to move, as after -- COMMAND, the free cores are still worth naming. */
void run_elsewhere(const struct layout *layout, struct fix *fix)
{
	for_each_load(load, layout)
		if (load->victim && load->placement && !load->placement->gone)
			return;
	fix->id = FIX_MOVE_WORKLOAD;
	fix->cpus = room_within(layout, &layout->machine->online);
	if (cpuset_empty(&fix->cpus))
		return;
	fix_add_step(fix, SETTING_WORKLOAD_CPUS, 0, 0, 0);
	shun_used_cores(layout, fix);
}

/* A mask loses the victims' cores. If it then has no room, it gets the free cores instead. */
static void narrow_mask(const struct layout *layout, struct fix *fix, const struct load *load)
{
	struct cpuset rest = load->allowed;

	fix->cpus = load->allowed;
	cpuset_remove(&fix->cpus, &layout->victim_cores);
	if (try_fix(layout, fix) != OUTCOME_HARMS)
		return;
	cpuset_remove(&rest, &layout->victim_cores);
	fix->cpus = room_within(layout, cpuset_meets(&rest, &layout->free) ? &rest : &layout->free);
	shun_used_cores(layout, fix);
}

void steer_packets(const struct layout *layout, struct fix *fix)
{
	const struct load *load = layout_first(layout, LOAD_RPS);
	const struct survey *survey = layout->survey;

	if (!load)
		return;
	fix->id = FIX_STEER_PACKETS;
	for (int i = 0; i < survey->nr_rps; i++) {
		if (!cpuset_meets(&survey->rps[i].cpus, &layout->victim_cores))
			continue;
		/* To steer only some of the queues might not be enough. */
		if (fix->nr_steps == MAX_STEPS) {
			fix->nr_steps = 0;
			return;
		}
		fix_add_step(fix, SETTING_RPS, i, 0, 0);
	}
	narrow_mask(layout, fix, load);
}

void move_workqueues(const struct layout *layout, struct fix *fix)
{
	const struct load *load = layout_first(layout, LOAD_WORKQUEUES);

	if (!load || cpuset_empty(&layout->survey->workqueues))
		return;
	fix->id = FIX_MOVE_WORKQUEUES;
	fix_add_step(fix, SETTING_WORKQUEUES, 0, 0, 0);
	narrow_mask(layout, fix, load);
}
