// SPDX-License-Identifier: GPL-2.0-only
#include "advise/move_fixes.h"

#include "advise/free_cores.h"
#include "advise/spawning_parent.h"
#include "lib/text.h"

/* A finding is over only if the neighbours that have left had this part of its time. */
#define MAJORITY_SHARE 0.8

struct situation {
	const struct report *report;
	const struct workload_report *workload;
	const struct placements *placements;
	struct finding *finding;
	const struct contention *contention;
};

static bool is_own(const struct situation *s, const struct actor *actor)
{
	return contention_is_own(s->contention, s->workload->time, &actor->thread);
}

static bool overlaps(struct cpuset a, const struct cpuset *b)
{
	cpuset_and(&a, b);
	return !cpuset_empty(&a);
}

/* The CPUs on which the culprits do the harm. */
static const struct cpuset *culprits_cpus(const struct situation *s)
{
	return finding_state(s->finding->id) == THREAD_RUNNING ? &s->finding->siblings :
								 &s->finding->cpus;
}

static bool is_of_interrupts(const struct situation *s)
{
	return finding_kinds[s->finding->id].culprits == BIT(ACTOR_IRQ);
}

static bool has_left(const struct placement *placement, const struct cpuset *cpus)
{
	return placement && (placement->gone || !overlaps(placement->affinity, cpus));
}

/* A softirq follows the interrupt that raises it. */
static bool neighbours_have_left(const struct situation *s)
{
	const struct actor_times *beside = group_parts(s->contention->worst,
						       finding_state(s->finding->id));
	double left_ns = 0;

	for (int i = 0; i < s->contention->nr_neighbours; i++) {
		const struct actor *actor = s->contention->neighbours[i];
		const struct placement *placement = placement_of(s->placements, actor);

		if (actor->kind == ACTOR_IRQ && actor->irq == NO_IRQ)
			continue;
		/* The workload's own threads end with it, and will be back with its next run. */
		if (!has_left(placement, culprits_cpus(s)) || (placement->gone && is_own(s, actor)))
			return false;
		if (actor == s->contention->spawning_parent)
			left_ns += beside_children_ns(s->workload, s->contention->worst, actor);
		for (size_t j = 0; j < beside->count; j++)
			left_ns += actor_is(beside->list[j].actor, actor) ? beside->list[j].ns.min :
									    0;
	}
	return is_of_interrupts(s) ? left_ns > 0 : left_ns >= MAJORITY_SHARE * s->finding->ns.min;
}

static bool threads_have_moved(const struct situation *s)
{
	for (int i = 0; i < s->contention->nr_kept; i++) {
		const struct placement *placement = placement_of(s->placements,
								 s->contention->threads[i]->actor);

		if (!has_left(placement, &s->finding->cpus) || placement->gone)
			return false;
	}
	return s->contention->nr_kept;
}

static void add_step(const struct situation *s, struct fix *fix, enum setting setting,
		     const struct placement *placement, int cpu)
{
	fix_add_step(fix, setting, (int)(placement - s->placements->list), cpu, 0);
}

/* The workload is then to run on @cpus, beside siblings that are idle. */
static void offer(const struct situation *s, struct fix *fix, const struct cpuset *cpus)
{
	for_each_cpu(cpu, cpus)
		fix->ibrs_sibling = fix->ibrs_sibling ?: 1 + ibrs_sibling_of(s->report, cpu);
	finding_add_fix(s->finding, fix);
}

static void offer_move_neighbours(const struct situation *s)
{
	struct fix fix = { is_of_interrupts(s) ? FIX_MOVE_INTERRUPT : FIX_MOVE_NEIGHBOUR };

	for (int i = 0; i < s->contention->nr_neighbours; i++) {
		const struct actor *actor = s->contention->neighbours[i];
		const struct placement *placement = placement_of(s->placements, actor);

		if (!placement || has_left(placement, culprits_cpus(s)) || placement->immovable ||
		    is_own(s, actor) || (actor->kind == ACTOR_IRQ) != is_of_interrupts(s))
			continue;
		if (fix.nr_steps ? overlaps(fix.cpus, &placement->permitted) :
				   room_for_neighbour(s->report, s->finding, &placement->permitted,
						      &fix.cpus))
			add_step(s, &fix, SETTING_PLACEMENT, placement, ANY_CPU);
	}
	if (fix.nr_steps)
		offer(s, &fix, &s->finding->cpus);
}

/* Counts the workload's threads that ran in @group. @of is left with all that ran. */
static size_t threads_in(const struct situation *s, const char *group, size_t *of)
{
	size_t count = 0;

	*of = 0;
	for (size_t i = 0; i < s->workload->threads.count; i++) {
		const struct thread_group *thread = &s->workload->threads.list[i];

		if (!thread->sums.ns[FIGURE_RAN].max)
			continue;
		++*of;
		count += cgroup_is_under(thread->actor->cgroup, group);
	}
	return count;
}

/* This also holds for the unit's other threads, and for those that it starts later. */
static void offer_move_unit(const struct situation *s)
{
	for (int i = 0; i < s->contention->nr_neighbours; i++) {
		const struct placement *placement = placement_of(s->placements,
								 s->contention->neighbours[i]);
		struct fix fix = { FIX_MOVE_UNIT };
		char group[CGROUP_PATH_SIZE];
		size_t all;

		if (!placement || !cgroup_group(placement->actor.cgroup, group) ||
		    cgroup_is_pod(group) || threads_in(s, group, &all))
			continue;
		if (!room_for_unit(s->report, s->finding, &placement->group_permitted, &fix.cpus))
			continue;
		add_step(s, &fix, SETTING_CPUSET, placement, ANY_CPU);
		offer(s, &fix, &s->finding->cpus);
		return;
	}
}

static struct cpuset core_of(const struct situation *s, const struct thread_group *thread)
{
	struct cpuset core = {};

	for (size_t i = 0; i < thread->nr_cpus; i++)
		cpuset_add(&core, thread->cpus[i]);
	machine_add_siblings(s->report->machine, &core);
	return core;
}

/* Of the workload's threads that crowd each other on one core, the first can keep it. */
static bool may_stay(const struct situation *s, int index, struct cpuset *kept)
{
	const struct thread_group *thread = s->contention->threads[index];
	struct cpuset core = core_of(s, thread);

	if (!(s->finding->present.mask & BIT(CAUSE_OWN_THREAD)) || thread->nr_cpus != 1 ||
	    overlaps(core, kept))
		return false;
	for (int i = index + 1; i < s->contention->nr_kept; i++) {
		if (overlaps(core_of(s, s->contention->threads[i]), &core)) {
			cpuset_or(kept, &core);
			return true;
		}
	}
	return false;
}

/* Where no thread is left to move, as after -- COMMAND, the free cores are still worth naming. */
static void offer_move_workload(const struct situation *s)
{
	struct cpuset free = s->contention->free, kept = {};
	struct fix fix = { FIX_MOVE_WORKLOAD };
	bool any_alive = false;

	for (int i = 0; i < s->contention->nr_kept; i++) {
		const struct placement *placement = placement_of(s->placements,
								 s->contention->threads[i]->actor);
		int cpu;

		if (!placement || placement->gone)
			continue;
		any_alive = true;
		if (placement->immovable || may_stay(s, i, &kept))
			continue;
		cpu = take_free_core(s->report, s->finding, &placement->permitted, &free);
		if (cpu < 0)
			continue;
		cpuset_add(&fix.cpus, cpu);
		add_step(s, &fix, SETTING_PLACEMENT, placement, cpu);
	}
	if (!any_alive)
		fix.cpus = free;
	cpuset_and(&kept, &s->finding->cpus);
	cpuset_or(&kept, &fix.cpus);
	if (!cpuset_empty(&fix.cpus))
		offer(s, &fix, &kept);
}

static bool holds_a_stranger(const struct situation *s, const char *group)
{
	for (int i = 0; i < s->contention->nr_neighbours; i++)
		if (cgroup_is_under(s->contention->neighbours[i]->cgroup, group) &&
		    !is_own(s, s->contention->neighbours[i]))
			return true;
	return false;
}

/* A workload with a cgroup to itself can be given a cpuset, of a core for each CPU it wants. */
static void offer_cpuset(const struct situation *s, const struct placement *placement)
{
	const struct span *ns = s->workload->all->sums.ns;
	double wanted = (ns[FIGURE_RAN].min + ns[FIGURE_WAITED].min - ns[FIGURE_THROTTLED].min) /
			s->report->account.ns;
	struct cpuset free = s->contention->free;
	struct fix fix = { FIX_OWN_CPUSET };
	char group[CGROUP_PATH_SIZE];
	const char *unit = cgroup_group(placement->actor.cgroup, group);
	size_t all, inside = threads_in(s, group, &all);

	if ((unit ? unit_is_shared(unit) : !placement->has_cpuset) || strlen(group) < 2 ||
	    inside < all || holds_a_stranger(s, group))
		return;
	cpuset_remove(&free, &s->report->machine->isolated);
	for (int cores = 0; !cores || cores < wanted - s->report->threshold; cores++) {
		int cpu = take_free_core(s->report, s->finding, &placement->group_permitted, &free);

		if (cpu < 0)
			return;
		cpuset_add(&fix.cpus, cpu);
	}
	machine_add_siblings(s->report->machine, &fix.cpus);
	cpuset_and(&fix.cpus, &placement->group_permitted);
	add_step(s, &fix, SETTING_CPUSET, placement, ANY_CPU);
	offer(s, &fix, &fix.cpus);
}

static void offer_whole_cores(const struct situation *s)
{
	const struct actor *actor = s->contention->worst->actor;
	const struct placement *placement;

	if (!actor && !s->workload->threads.count)
		return;
	actor = actor ?: s->workload->threads.list[0].actor;
	placement = placement_of(s->placements, actor);
	if (cgroup_is_pod(actor->cgroup) && !is_of_interrupts(s))
		offer(s, &(struct fix){ FIX_FULL_PCPUS }, &s->finding->cpus);
	else if (placement && !placement->gone && !cgroup_is_pod(actor->cgroup))
		offer_cpuset(s, placement);
}

/* A thread waits for its own kind if they left its CPU hardly any other work. */
static bool waits_for_own(const struct situation *s)
{
	int cpu = s->finding->victim;

	return s->workload->nr_threads > 1 && !s->workload->time->is_everything &&
	       s->workload->cpus[cpu].sums.ns[FIGURE_RAN].min >=
		       MAJORITY_SHARE * s->report->account.cpus[cpu].busy.max;
}

static unsigned int find_causes(const struct situation *s)
{
	unsigned int causes = cpuset_empty(&s->contention->free) ? BIT(CAUSE_NO_FREE_CORE) : 0;
	bool any_movable = false, any_immovable = false;

	if (s->finding->id == FINDING_RUN_QUEUE && waits_for_own(s))
		causes |= BIT(CAUSE_OWN_THREAD);
	for (int i = 0; i < s->contention->nr_neighbours; i++) {
		const struct actor *actor = s->contention->neighbours[i];
		const struct placement *placement = placement_of(s->placements, actor);

		if (is_own(s, actor))
			causes |= BIT(CAUSE_OWN_THREAD);
		if (placement ? placement->immovable :
				actor->kind == ACTOR_IRQ && actor->irq == NO_IRQ)
			any_immovable = true;
		else
			any_movable = true;
	}
	return causes | (any_immovable && !any_movable ? BIT(CAUSE_IMMOVABLE) : 0);
}

/* The cheapest first: a few threads before a unit, and the neighbour before the workload. */
void add_move_fixes(const struct report *report, struct finding *finding)
{
	const struct situation s = { report, report->workload, &report->workload->time->placements,
				     finding, &finding->contention };

	finding->over = threads_have_moved(&s) || neighbours_have_left(&s);
	if (finding->over)
		return;
	finding->present.mask = find_causes(&s);
	offer_move_neighbours(&s);
	offer_move_unit(&s);
	offer_move_workload(&s);
	offer_whole_cores(&s);
}
