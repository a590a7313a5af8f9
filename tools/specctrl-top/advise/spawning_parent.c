// SPDX-License-Identifier: GPL-2.0-only
#include "advise/spawning_parent.h"

double beside_children_ns(const struct workload_report *workload, const struct thread_group *victim,
			  const struct actor *parent)
{
	const struct thread_table *times = &workload->time->times;
	double ns = 0;

	for_each_thread_row(row, times)
		if (row->state == THREAD_RUNNING &&
		    table_actor(times, row->other)->parent == parent->thread.pid &&
		    (!victim->actor || victim->actor == &times->actors[row->who]))
			ns += row->ns.min;
	return ns;
}

/* A parent counts only if two or more of its children were neighbours, and one has ended. */
static bool keeps_starting(const struct workload_report *workload,
			   const struct thread_group *victim, const struct actor *parent)
{
	bool any_ended = false, several = false;
	int first = 0;

	for (size_t i = 0; i < victim->beside.count; i++) {
		const struct actor *child = victim->beside.list[i].actor;
		const struct placement *placement;

		if (child->kind != ACTOR_THREAD || child->parent != parent->thread.pid)
			continue;
		placement = placement_of(&workload->time->placements, child);
		any_ended |= placement && placement->gone;
		first = first ?: child->thread.pid;
		several |= child->thread.pid != first;
	}
	return any_ended && several;
}

const struct actor *find_spawning_parent(const struct workload_report *workload,
					 const struct thread_group *victim, double least_ns)
{
	const struct placements *all = &workload->time->placements;
	const struct actor *spawning_parent = NULL;

	for (int i = 0; i < all->count; i++) {
		const struct actor *parent = &all->list[i].actor;
		double ns;

		if (all->list[i].gone || !may_move_parent(parent->thread.pid) ||
		    parent->thread.tid != parent->thread.pid ||
		    !keeps_starting(workload, victim, parent))
			continue;
		ns = beside_children_ns(workload, victim, parent);
		if (ns >= least_ns) {
			spawning_parent = parent;
			least_ns = ns;
		}
	}
	return spawning_parent;
}
