/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The changes that might rid a workload of a neighbour. Each function makes one, with nothing in
 * mind but that it can be done and will hold. Whether it is offered is for the trial to say.
 */
#ifndef ADVISE_FIXES_CANDIDATES_H
#define ADVISE_FIXES_CANDIDATES_H

#include "advise/fixes/trial.h"

/* Each fills in a zeroed @fix, and leaves it with no steps if it has nothing to propose. */
typedef void candidate_fn(const struct layout *layout, struct fix *fix);

/* moves.c */
candidate_fn move_roaming_culprits, move_pinned_culprits, move_victims, run_elsewhere,
	steer_packets, move_workqueues;

/* cpusets.c */
candidate_fn confine_culprit_s_unit, widen_cpuset, give_whole_cores, give_pod_whole_cores;

/* budgets.c */
candidate_fn allow_burst, raise_quota, run_fewer_threads, leave_realtime, raise_rt_budget;

/* priorities.c */
candidate_fn raise_share, make_realtime, lower_culprits;

/* Whether a new affinity or policy can be given to the thread, and will be left alone. */
bool may_change_thread(const struct placement *placement);

/* Takes the CPU that suits @load best out of @cpus. Returns -1 if there is none. */
int take_best_cpu(const struct layout *layout, const struct load *load, struct cpuset *cpus);

static inline int placement_index(const struct layout *layout, const struct placement *placement)
{
	return (int)(placement - layout->placements->list);
}

#endif
