// SPDX-License-Identifier: GPL-2.0-only
#include "advise/fixes/offer.h"

#include <stdlib.h>

#include "advise/fixes/candidates.h"
#include "advise/fixes/causes.h"
#include "advise/fixes/quota_need.h"
#include "lib/fail.h"

/*
 * The safest come first: what takes nothing from anybody, then what changes only the workload, and
 * then what overrules somebody else's choice. A last resort makes somebody pay, or is much work, so
 * it is tried only if nothing before it has passed.
 */
static const struct {
	candidate_fn *make;
	bool is_last_resort;
} candidates[] = {
	{ move_roaming_culprits },  { steer_packets },	     { move_workqueues },
	{ confine_culprit_s_unit }, { allow_burst },	     { raise_quota },
	{ run_fewer_threads },	    { leave_realtime },	     { widen_cpuset },
	{ move_victims },	    { run_elsewhere },	     { give_whole_cores },
	{ move_pinned_culprits },   { raise_rt_budget },     { give_pod_whole_cores, true },
	{ raise_share, true },	    { make_realtime, true }, { lower_culprits, true },
};

/* Only a greater budget could end a throttling, so no other refusal explains why nothing can. */
static bool could_have_helped(const struct finding *finding, const struct fix *fix)
{
	return !(finding->present.mask & (BIT(CAUSE_CPU_MAX) | BIT(CAUSE_RT_BUDGET))) ||
	       fix_step(fix, SETTING_CPU_MAX) || fix_step(fix, SETTING_CPU_BURST) ||
	       fix_step(fix, SETTING_RT_RUNTIME);
}

static void offer_what_passes(const struct layout *layout, struct finding *finding)
{
	struct fix *fix = must_calloc(1, sizeof(*fix));
	bool has_better = false;

	for_each_entry(candidate, candidates) {
		if (candidate->is_last_resort && has_better)
			break;
		*fix = (struct fix){};
		candidate->make(layout, fix);
		if (!fix->nr_steps && !fix->dropped_harm)
			continue;
		switch (fix->nr_steps ? try_fix(layout, fix) : OUTCOME_HARMS) {
		case OUTCOME_PASSES:
			finding_add_fix(finding, fix);
			has_better |= !candidate->is_last_resort;
			break;
		case OUTCOME_HARMS:
			finding->contention.would_harm |= could_have_helped(finding, fix);
			break;
		default:
			break;
		}
	}
	free(fix);
}

static bool names_culprit(const struct finding *finding, const struct actor *actor)
{
	for (int i = 0; i < finding->contention.nr_neighbours; i++)
		if (actor_is(finding->contention.neighbours[i], actor))
			return true;
	return !actor_has_name(actor);
}

/* A stall behind a budget, an interrupt or a steady rival has another finding, with the fixes. */
static bool is_told_elsewhere(const struct report *report, const struct finding *finding)
{
	const struct thread_table *table = &report->workload->time->times;
	const struct stall *stall = finding->contention.worst->worst_stall;
	const struct actor *actor = table_actor(table, stall ? stall_main_actor(&stall->behind) :
							       NO_ACTOR);

	if (finding->id != FINDING_STALL)
		return false;
	for (size_t i = 0; i < report->nr_findings; i++) {
		const struct finding *other = report->findings[i];

		if (other->id == FINDING_RUN_QUEUE && cpuset_has(&other->cpus, finding->victim) &&
		    names_culprit(other, actor))
			return true;
		if (other->id == FINDING_OWN_IRQ && actor->kind == ACTOR_IRQ)
			return true;
	}
	return actor_is_of(actor, BUDGET_KINDS);
}

void add_tried_fixes(const struct report *report, struct finding *finding)
{
	struct layout *layout;

	if (is_told_elsewhere(report, finding))
		return;
	layout = layout_new(report, finding);
	finding->over = contention_is_over(layout);
	if (!finding->over) {
		/* Where throttling cannot be told from other waiting, a quota may be what it is. */
		if (finding->id == FINDING_THROTTLED ||
		    (finding->id == FINDING_RUN_QUEUE &&
		     report->workload->time->throttling_unknown))
			finding->contention.quota = reached_quota(layout);
		finding->contention.placement = layout_victim_placement(layout);
		finding->contention.demand = own_demand(layout);
		finding->present.mask = contention_causes(layout);
		offer_what_passes(layout, finding);
		if (!finding->nr_fixes)
			finding->present.mask |= BIT(CAUSE_NO_SAFE_FIX);
	}
	layout_free(layout);
}
