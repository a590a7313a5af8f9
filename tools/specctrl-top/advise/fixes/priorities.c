// SPDX-License-Identifier: GPL-2.0-only
/* Candidates that let a victim go ahead of its rivals, where they must go on sharing a CPU. */
#include "advise/fixes/candidates.h"
#include "advise/fixes/rank.h"
#include "lib/text.h"

#define LEAST_NICE (-20)
#define MOST_NICE  19

/* A nice value of this much less doubles a thread's weight. */
#define NICE_STEP 3

static bool may_rerank(const struct load *load)
{
	return load->kind == LOAD_THREAD && may_change_thread(load->placement) && load->policy &&
	       load->policy != POLICY_EXT && !load_is_realtime(load);
}

/* The kernel's threads do work that anybody may be waiting for. */
static bool is_rival(const struct layout *layout, const struct load *load)
{
	return load->is_culprit && may_rerank(load) && !load_is_own(layout, load) &&
	       load->placement->actor.parent != KTHREADD && !load->placement->immovable;
}

static const struct load *main_rival(const struct layout *layout)
{
	for_each_load(load, layout)
		if (is_rival(layout, load))
			return load;
	return NULL;
}

/* A slice's weight is that of every unit in it. */
static bool is_the_victim_s_own(const struct quota *cgroup)
{
	struct tenant_cgroup owner;

	if (tenant_cgroup_parse(&owner, cgroup->cgroup))
		return !tenant_is_shared(&owner.tenant);
	return !strstr(cgroup->cgroup, ".slice") && !cgroup_is_pod(cgroup->cgroup) &&
	       !text_is(cgroup->cgroup, "/docker");
}

static void raise_weight(const struct layout *layout, struct fix *fix, const struct quota *cgroup)
{
	long usual = quota_default_weight(cgroup);

	fix->id = FIX_RAISE_WEIGHT;
	if (!cgroup->weight || !is_the_victim_s_own(cgroup))
		return;
	fix_add_step(fix, SETTING_CPU_WEIGHT, (int)(cgroup - layout->placements->quotas),
		     MAX(2 * cgroup->weight, usual), cgroup->weight);
	while (try_fix(layout, fix) != OUTCOME_PASSES && fix->steps->value < 100 * usual)
		fix->steps->value = MIN(fix->steps->value + fix->steps->value / 2, 100 * usual);
	fix->steps->value = MIN(fix->steps->value, 100 * usual);
}

/* Goes on changing every step's nice value until that is enough. */
static void search_nice(const struct layout *layout, struct fix *fix, int by)
{
	for (bool changed = true; changed && try_fix(layout, fix) != OUTCOME_PASSES;) {
		changed = false;
		for (struct step *step = fix->steps; step < fix->steps + fix->nr_steps; step++) {
			long nice = MIN(MAX(step->value + by, LEAST_NICE), MOST_NICE);

			if (step->setting != SETTING_NICE)
				continue;
			changed |= nice != step->value;
			step->value = nice;
		}
	}
}

void raise_share(const struct layout *layout, struct fix *fix)
{
	const struct load *victim = layout->loads, *rival = main_rival(layout);
	int which;

	if (!rival || !may_rerank(victim))
		return;
	if (competing_cgroup(layout, victim, rival)) {
		raise_weight(layout, fix, competing_cgroup(layout, victim, rival));
		return;
	}
	fix->id = FIX_RAISE_PRIORITY;
	which = placement_index(layout, victim->placement);
	if (victim->policy != POLICY_OTHER)
		fix_add_step(fix, SETTING_POLICY, which, POLICY_OTHER, victim->policy);
	fix_add_step(fix, SETTING_NICE, which, MIN(victim->priority, 0), victim->priority);
	search_nice(layout, fix, -NICE_STEP);
}

/* A real-time thread is outside every quota, and some cgroups may have none. */
static bool can_be_made_realtime(const struct layout *layout, const struct load *load)
{
	for_each_quota(quota, layout->placements)
		if (load_is_in(load, quota->cgroup) && (quota->quota_us || quota->bars_realtime))
			return false;
	return load->demand < SPINS && load->placement->actor.tenant.kind != TENANT_VM &&
	       !actor_asks_to_wait(&load->placement->actor);
}

void make_realtime(const struct layout *layout, struct fix *fix)
{
	const struct load *victim = layout->loads;

	fix->id = FIX_MAKE_REALTIME;
	if (main_rival(layout) && may_rerank(victim) && can_be_made_realtime(layout, victim))
		fix_add_step(fix, SETTING_POLICY, placement_index(layout, victim->placement),
			     POLICY_FIFO, victim->policy);
}

/* SCHED_IDLE gives way at once to a victim that wakes, but one that spins would starve it. */
void lower_culprits(const struct layout *layout, struct fix *fix)
{
	bool spins = layout->loads->demand >= SPINS;

	fix->id = FIX_LOWER_PRIORITY;
	for_each_load(load, layout)
		if (is_rival(layout, load) && load->policy != POLICY_IDLE)
			fix_add_step(fix, spins ? SETTING_NICE : SETTING_POLICY,
				     placement_index(layout, load->placement),
				     spins ? MIN(load->priority + NICE_STEP, MOST_NICE) :
					     POLICY_IDLE,
				     spins ? load->priority : (long)load->policy);
	search_nice(layout, fix, NICE_STEP);
}
