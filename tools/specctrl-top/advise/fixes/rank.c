// SPDX-License-Identifier: GPL-2.0-only
#include "advise/fixes/rank.h"

/* Each step of the nice value changes a thread's weight by this factor. */
#define NICE_FACTOR 1.25

/* That of SCHED_IDLE, where a nice value of 0 has 1. */
#define IDLE_WEIGHT (3.0 / 1024)

const struct quota *competing_cgroup(const struct layout *layout, const struct load *load,
				     const struct load *rival)
{
	const struct quota *outermost = NULL;

	for_each_quota(quota, layout->placements)
		if (load_is_in(load, quota->cgroup) && !load_is_in(rival, quota->cgroup) &&
		    (!outermost || strlen(quota->cgroup) < strlen(outermost->cgroup)))
			outermost = quota;
	return outermost;
}

/* A full list of quotas may lack the very cgroup that sets two threads apart. */
static bool are_comparable(const struct layout *layout, const struct load *a, const struct load *b)
{
	return a->policy && b->policy && layout->placements->nr_quotas < MAX_QUOTAS;
}

/* Only the threads of the root cgroup are grouped by session. */
static bool is_in_autogroup_without(const struct layout *layout, const struct load *load,
				    const struct load *rival)
{
	for_each_quota(quota, layout->placements)
		if (*quota->cgroup && load_is_in(load, quota->cgroup))
			return false;
	return load->placement->autogroup &&
	       load->placement->autogroup != rival->placement->autogroup;
}

static double weight_against(const struct layout *layout, const struct fix *fix,
			     const struct load *load, const struct load *rival)
{
	const struct quota *cgroup = competing_cgroup(layout, load, rival);
	double demand = 0;
	long weight;

	if (!cgroup && is_in_autogroup_without(layout, load, rival))
		return 1;
	if (!cgroup)
		return load->policy == POLICY_IDLE ? IDLE_WEIGHT :
						     pow(NICE_FACTOR, -load->priority);
	weight = cgroup->weight;
	if (fix)
		for_each_step(step, fix)
			if (step->setting == SETTING_CPU_WEIGHT &&
			    &layout->placements->quotas[step->which] == cgroup)
				weight = step->value;

	/*
	 * A cgroup's weight is divided among its threads. Of a rival's, we may not know them all.
	 */
	for_each_load(other, layout)
		if (load->victim && (load_is_in(other, cgroup->cgroup) || other->kind == LOAD_REST))
			demand += other->demand;
	return weight ? (double)weight / quota_default_weight(cgroup) / fmax(demand, 1) : NAN;
}

double waits_behind(const struct layout *layout, const struct fix *fix, const struct load *load,
		    const struct load *rival)
{
	if (!are_comparable(layout, load, rival))
		return NAN;
	if (load_is_realtime(rival))
		return load_is_realtime(load) && load->priority > rival->priority ? 0 : INFINITY;
	if (load_is_realtime(load))
		return 0;
	return weight_against(layout, fix, rival, load) / weight_against(layout, fix, load, rival);
}

/* A greater weight gives a thread more of the CPU, but it may still wait for the rival's slice. */
bool preempts(const struct layout *layout, const struct load *load, const struct load *rival)
{
	if (!are_comparable(layout, load, rival) || load_is_realtime(rival))
		return false;
	return load_is_realtime(load) ||
	       (rival->policy == POLICY_IDLE && load->policy == POLICY_OTHER &&
		!competing_cgroup(layout, rival, load) &&
		!is_in_autogroup_without(layout, rival, load));
}
