// SPDX-License-Identifier: GPL-2.0-only
#include "advise/fixes/trial.h"

#include <stdlib.h>

#include "advise/fixes/cores.h"
#include "advise/fixes/quota_need.h"
#include "lib/fail.h"

/* A load that is not one thread is placed in pieces of this size. */
#define PIECE 0.25

static void move(struct trial *trial, struct load *load, const struct cpuset *cpus)
{
	load->allowed = *cpus;
	cpuset_and(&load->allowed, &trial->before->machine->online);
	trial->moved |= BIT(load - trial->loads);
}

static const struct placement *placement_for(const struct trial *trial, const struct load *load)
{
	return load->kind == LOAD_REST ? layout_victim_placement(trial->before) : load->placement;
}

static bool is_in_group(const struct trial *trial, const struct load *load, const char *group)
{
	const struct placement *placement = placement_for(trial, load);

	return placement && *placement->group && cgroup_is_under(placement->group, group);
}

static bool is_under_quota(const struct trial *trial, const struct load *load, int which)
{
	const struct placement *placement = placement_for(trial, load);

	return placement && quota_limits(&trial->before->placements->quotas[which], placement);
}

static void rerank(struct trial *trial, struct load *load, enum policy policy, int priority)
{
	load->policy = policy;
	load->priority = priority;
	trial->reranked |= BIT(load - trial->loads);
}

static void take_step(struct trial *trial, const struct step *step, struct load *load)
{
	const struct placements *placements = trial->before->placements;
	bool is_its = load->placement && load->placement - placements->list == step->which;
	const struct fix *fix = trial->fix;
	struct cpuset cpus;

	switch (step->setting) {
	case SETTING_PLACEMENT:
		if (!is_its)
			break;
		cpus = step_cpus(fix, step, &load->allowed);
		move(trial, load, &cpus);
		break;
	case SETTING_CPUSET:
		if (is_in_group(trial, load, placements->list[step->which].group))
			move(trial, load, &fix->cpus);
		break;
	case SETTING_WORKLOAD_CPUS:
		if (load_is_own(trial->before, load))
			move(trial, load, &fix->cpus);
		break;
	case SETTING_RPS:
	case SETTING_WORKQUEUES:
		if (load->kind == (step->setting == SETTING_RPS ? LOAD_RPS : LOAD_WORKQUEUES))
			move(trial, load, &fix->cpus);
		break;
	case SETTING_POLICY:
		if (is_its)
			rerank(trial, load, step->value, load->priority);
		break;
	case SETTING_NICE:
		if (is_its)
			rerank(trial, load, load->policy, (int)step->value);
		break;
	case SETTING_CPU_WEIGHT:
		if (is_under_quota(trial, load, step->which))
			rerank(trial, load, load->policy, load->priority);
		break;
	default:
		break;
	}
}

static double core_busy(const struct trial *trial, int cpu)
{
	double busy = trial->busy[cpu];

	for_each_sibling(sibling, trial->before->machine, cpu)
		busy += trial->busy[sibling];
	return busy;
}

/*
 * The scheduler looks for an idle core, and then for an idle CPU. Among isolated CPUs it does not.
 */
static int choose_cpu(const struct trial *trial, const struct load *load)
{
	int best = cpuset_first(&load->allowed);

	if (load->kind != LOAD_RPS &&
	    cpuset_covers(&trial->before->machine->isolated, &load->allowed))
		return best;
	for_each_cpu(cpu, &load->allowed)
		if (trial->busy[cpu] + core_busy(trial, cpu) <
		    trial->busy[best] + core_busy(trial, best))
			best = cpu;
	return best;
}

static void place(struct trial *trial, struct load *load)
{
	double most = load->kind == LOAD_THREAD || load->kind == LOAD_IRQ ? 1 : PIECE;
	int nr_pieces = MAX((int)ceil(load->demand / most - 0.000001), 1);

	load->seen = (struct cpuset){};
	for (int i = 0; i < nr_pieces && !cpuset_empty(&load->allowed); i++) {
		int cpu = choose_cpu(trial, load);

		load->on[cpu] += load->demand / nr_pieces;
		trial->busy[cpu] += load->demand / nr_pieces;
		cpuset_add(&load->seen, cpu);
	}
}

/* A load that stays asks for all that it wants, on the CPUs where it was. */
static void stay(struct trial *trial, struct load *load)
{
	const struct load *before = load_before(trial, load);
	bool is_held = quota_holds_back(trial->before, before) &&
		       !load_is_among(trial, load, trial->freed);

	for (int cpu = 0; before->ran && cpu < trial->before->machine->nr_cpus; cpu++) {
		load->on[cpu] = before->on[cpu] * (is_held ? 1 : load->demand / before->ran);
		trial->busy[cpu] += load->on[cpu];
	}
}

/* Those with the least choice go first. */
static void settle(struct trial *trial)
{
	unsigned int left = trial->moved;

	for_each_load(load, trial)
		if (!load_is_among(trial, load, left))
			stay(trial, load);
	for (;;) {
		struct load *next = NULL;

		for_each_load(load, trial)
			if (load_is_among(trial, load, left) &&
			    (!next || cpuset_count(&load->allowed) < cpuset_count(&next->allowed)))
				next = load;
		if (!next)
			return;
		place(trial, next);
		left &= ~BIT(next - trial->loads);
	}
}

static bool is_freed_of_rt_budget(const struct trial *trial, const struct load *load)
{
	const struct step *step = fix_step(trial->fix, SETTING_RT_RUNTIME);

	if (!load_is_realtime(load_before(trial, load)))
		return false;
	return !load_is_realtime(load) ||
	       (step &&
		(step->value < 0 ||
		 load->demand * (double)trial->before->survey->rt_period_us < (double)step->value));
}

static struct trial *trial_new(const struct layout *layout, const struct fix *fix)
{
	struct trial *trial = must_calloc(1, sizeof(*trial));
	int nr_cpus = layout->machine->nr_cpus;

	trial->before = layout;
	trial->fix = fix;
	trial->nr_loads = layout->nr_loads;
	trial->busy = must_dup(layout->others, nr_cpus, sizeof(*trial->busy));
	for_each_load(load, trial) {
		*load = *load_before(trial, load);
		load->on = must_calloc(nr_cpus, sizeof(*load->on));
		for_each_step(step, fix)
			take_step(trial, step, load);
		if (is_freed_of_rt_budget(trial, load) || quota_is_enough(layout, fix, load))
			trial->freed |= BIT(load - trial->loads);
	}
	settle(trial);
	return trial;
}

static void trial_free(struct trial *trial)
{
	for_each_load(load, trial)
		free(load->on);
	free(trial->busy);
	free(trial);
}

static void note_company(const struct layout *layout, struct forecast *forecast)
{
	struct cpuset cores = forecast->destination;

	machine_add_siblings(layout->machine, &cores);
	for_each_cpu(cpu, &cores) {
		if (layout->others[cpu] <= forecast->others_busy)
			continue;
		forecast->others_busy = layout->others[cpu];
		forecast->busiest_cpu = cpu;
	}
}

static void note_forecast(const struct trial *trial, struct fix *fix)
{
	const struct layout *layout = trial->before;

	fix->forecast = (struct forecast){};
	fix->ibrs_sibling = 0;
	for_each_load(load, trial) {
		bool moved = load_is_among(trial, load, trial->moved);

		if (moved && (load->kind != LOAD_REST || load->demand))
			cpuset_or(&fix->forecast.destination, &load->allowed);
		if (!load->victim || !victim_gains(trial, load))
			continue;
		fix->forecast.cured |= BIT(load - trial->loads);
		fix->forecast.shares_core |= moved && forecast_sharing(trial, load) >= NOISY;
		if (!moved && (!trial->moved || layout->complaint.state != THREAD_RUNNING))
			continue;
		for_each_cpu(cpu, &load->seen)
			fix->ibrs_sibling = fix->ibrs_sibling ?:
						    1 + ibrs_sibling_of(layout->report, cpu);
	}
	note_company(layout, &fix->forecast);
}

enum outcome try_fix(const struct layout *layout, struct fix *fix)
{
	struct trial *trial = trial_new(layout, fix);
	enum outcome outcome = OUTCOME_HARMS;

	if (!harms_anybody(trial))
		outcome = victim_gains(trial, trial->loads) ? OUTCOME_PASSES : OUTCOME_FALLS_SHORT;
	note_forecast(trial, fix);
	trial_free(trial);
	return outcome;
}
