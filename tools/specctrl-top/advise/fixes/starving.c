// SPDX-License-Identifier: GPL-2.0-only
/* The harm that a fix can do with no move: by a new priority, or by a greater real-time budget. */
#include "advise/fixes/rank.h"
#include "advise/fixes/trial.h"

/* A rival that has to give way keeps this much of its CPU. */
#define LEAST_LEFT 0.05

/* Real-time threads get no more than this of a CPU from a fix. */
#define MOST_REALTIME 0.6

static bool is_culprit(const struct trial *trial, const struct resident *resident)
{
	for_each_load(load, trial)
		if (load->actor && load->actor->thread.pid == resident->actor.thread.pid)
			return !resident->has_strangers;
	return false;
}

/* The culprits pay for a victim's new rank, but are not starved. Nobody else pays. */
static bool rank_harms(const struct trial *trial, const struct load *victim)
{
	const struct layout *layout = trial->before;
	bool is_raised = load_is_among(trial, victim, trial->reranked) &&
			 !load_is_realtime(load_before(trial, victim));
	double realtime = 0;

	for_each_resident(resident, layout->survey)
		if (is_raised && cpuset_meets(&resident->affinity, &victim->seen) &&
		    is_within_one_core(layout->machine, &resident->affinity) &&
		    !is_culprit(trial, resident))
			return true;
	for_each_load(rival, trial) {
		if (!cpuset_meets(&rival->seen, &victim->seen))
			continue;
		realtime += load_is_realtime(rival) ? rival->demand : 0;
		if (!rival->is_culprit || rival == victim || rival->kind != LOAD_THREAD ||
		    !(is_raised || load_is_among(trial, rival, trial->reranked)))
			continue;
		/* A vCPU that waits may hold a lock that all of its guest needs. */
		if (rival->actor->kind == ACTOR_GUEST || rival->actor->tenant.kind == TENANT_VM ||
		    (victim->demand > MOST_REALTIME &&
		     !(waits_behind(layout, trial->fix, victim, rival) >= LEAST_LEFT)))
			return true;
	}
	return is_raised && load_is_realtime(victim) &&
	       (realtime > MOST_REALTIME || !layout->survey->saw_everyone);
}

static bool shares_cpus_with_realtime(const struct trial *trial, const struct resident *ordinary)
{
	for_each_load(load, trial)
		if (load_is_realtime(load) && cpuset_covers(&load->allowed, &ordinary->affinity))
			return true;
	for_each_resident(resident, trial->before->survey)
		if (actor_is_realtime(&resident->actor) &&
		    cpuset_covers(&resident->affinity, &ordinary->affinity))
			return true;
	return false;
}

/* The real-time budget is all that an ordinary thread has, where a real-time one has its CPUs. */
static bool rt_budget_harms(const struct trial *trial)
{
	const struct layout *layout = trial->before;
	struct cpuset left = layout->roaming;

	for_each_resident(resident, layout->survey)
		if (!actor_is_realtime(&resident->actor) &&
		    shares_cpus_with_realtime(trial, resident))
			return true;
	for_each_load(load, trial)
		if (load_is_realtime(load))
			cpuset_remove(&left, &load->seen);
	return !layout->survey->saw_everyone || !cpuset_empty(&layout->survey->unlisted) ||
	       cpuset_empty(&left);
}

bool starves_anybody(const struct trial *trial)
{
	for_each_load(load, trial)
		if (load->victim && trial->reranked && rank_harms(trial, load))
			return true;
	return fix_step(trial->fix, SETTING_RT_RUNTIME) && rt_budget_harms(trial);
}
