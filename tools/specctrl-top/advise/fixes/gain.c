// SPDX-License-Identifier: GPL-2.0-only
/*
 * The first half of the trial: is a victim rid of its trouble? One that stays keeps what was
 * measured, less the part of each load that can no longer reach it. One that moves gets what is
 * there.
 */
#include "advise/fixes/cores.h"
#include "advise/fixes/rank.h"
#include "advise/fixes/trial.h"

/* A fix must also take away this much of a trouble that was only just over the threshold. */
#define LEAST_GAIN 0.5

/* A thread that was crowded out of a CPU may take this many times more, once its rival has left. */
#define REBOUND 10

/* A CPU counts for this much even where a load wants nothing of it. */
#define TINY 0.000001

/* No thread waits for longer than this many times what it runs, in a forecast. */
#define STARVED 100

static double mean_over_cpus(const struct trial *trial, const struct load *load,
			     double (*figure)(const struct trial *, const struct load *, int cpu))
{
	double sum = 0, weight = 0;

	for_each_cpu(cpu, &load->seen) {
		sum += (load->on[cpu] + TINY) * figure(trial, load, cpu);
		weight += load->on[cpu] + TINY;
	}
	return weight ? sum / weight : STARVED;
}

/* A load of many threads waits only for what its CPUs cannot give. */
static double waiting_on(const struct trial *trial, const struct load *load, int cpu)
{
	return fmax(trial->busy[cpu] - load->on[cpu], 0) + fmax(load->on[cpu] - 1, 0);
}

static double sharing_on(const struct trial *trial, const struct load *load, int cpu)
{
	double busy = 0;

	for_each_sibling(sibling, trial->before->machine, cpu)
		busy += trial->busy[sibling];
	return fmin(busy, 1);
}

double forecast_waiting(const struct trial *trial, const struct load *load)
{
	return mean_over_cpus(trial, load, waiting_on);
}

double forecast_sharing(const struct trial *trial, const struct load *load)
{
	return mean_over_cpus(trial, load, sharing_on);
}

/* Whether a load that has moved may still take the victim's CPU, or its sibling. */
static bool still_reaches(const struct trial *trial, const struct load *rival,
			  const struct load *victim)
{
	struct cpuset near = victim->seen;

	if (trial->before->complaint.state == THREAD_RUNNING)
		machine_add_siblings(trial->before->machine, &near);
	return cpuset_meets(&rival->allowed, &near);
}

static bool is_budget(const struct actor *actor)
{
	return actor_is_of(actor, BIT(ACTOR_QUOTA) | BIT(ACTOR_RT_BUDGET));
}

/* What is left of the @ns that the victim lost to @actor. A budget follows it wherever it goes. */
static double left_of(const struct trial *trial, const struct load *victim,
		      const struct actor *actor, double ns)
{
	const struct layout *layout = trial->before;
	const struct load *rival = layout_load_of(layout, actor);
	double ratio;

	if (is_budget(actor))
		return load_is_among(trial, victim, trial->freed) ? 0 : ns;
	if (load_is_among(trial, victim, trial->moved))
		return 0;
	if (!rival)
		return load_is_realtime(victim) && load_is_among(trial, victim, trial->reranked) &&
				       actor_is_of(actor, THREAD_KINDS) &&
				       !actor_is_realtime(actor) ?
			       0 :
			       ns;
	rival = &trial->loads[rival - layout->loads];
	if (load_is_among(trial, rival, trial->moved))
		return still_reaches(trial, rival, victim) ? ns : 0;
	if (layout->complaint.state == THREAD_RUNNING || rival->kind != LOAD_THREAD ||
	    !(load_is_among(trial, victim, trial->reranked) ||
	      load_is_among(trial, rival, trial->reranked)))
		return ns;
	if (preempts(layout, victim, rival))
		return 0;
	ratio = waits_behind(layout, trial->fix, victim, rival);
	if (victim->demand < SPINS || layout->complaint.state != THREAD_RUNNABLE || isnan(ratio))
		return ns;
	return isinf(ratio) ? ns : fmin(ns, ratio / (1 + ratio) * layout->report->account.ns);
}

/*
 * Where nothing tells what a thread waited for, a move can spare it only the time for which others
 * had its CPU. The rest may be a budget's.
 */
static double left_of_unexplained(const struct trial *trial, const struct load *victim, double ns)
{
	const struct layout *layout = trial->before;
	const struct load *before = load_before(trial, victim);
	double taken = -before->ran;

	if (layout->complaint.state == THREAD_RUNNING) {
		if (load_is_among(trial, victim, trial->moved))
			return 0;
		return layout->report->workload->time->untraced ?
			       fmin(ns, forecast_sharing(trial, victim) * before->ran *
						layout->report->account.ns) :
			       ns;
	}
	if (load_is_among(trial, victim, trial->freed))
		return 0;
	if (!load_is_among(trial, victim, trial->moved))
		return ns;
	for_each_cpu(cpu, &before->seen)
		taken += cpu_busy(layout->report, cpu);
	/* Several threads that wait at once are all behind the same one. */
	return taken >= NOISY || before->kind == LOAD_REST ? 0 : ns;
}

/* Both are parts of the running time. */
struct trouble {
	double before, after;
};

/* Whether threads have left a saturated CPU, where those that remain may have wanted more. */
static bool rest_may_rebound(const struct trial *trial)
{
	for_each_load(load, trial) {
		if (!load->is_culprit || load->kind != LOAD_THREAD ||
		    !load_is_among(trial, load, trial->moved))
			continue;
		for_each_cpu(cpu, &load_before(trial, load)->seen)
			if (cpu_busy(trial->before->report, cpu) >= SATURATED)
				return true;
	}
	return false;
}

static struct trouble steady_trouble(const struct trial *trial, const struct load *victim)
{
	const struct complaint *complaint = &trial->before->complaint;
	const struct span *sums = victim->victim->sums.ns;
	double ran_ns = fmax(sums[FIGURE_RAN].max, 1), ran_then_ns = 0;
	double rebound = rest_may_rebound(trial) ? REBOUND : 1;
	struct trouble ns = {};

	for_each_part(part, group_parts(victim->victim, complaint->state)) {
		if (!actor_is_of(part->actor, complaint->kinds))
			continue;
		ns.before += part->ns.max;
		if (part->actor->kind == ACTOR_UNKNOWN)
			ns.after += left_of_unexplained(trial, victim, part->ns.max);
		else
			ns.after += left_of(trial, victim, part->actor, part->ns.max) *
				    (part->actor->kind == ACTOR_THREAD &&
						     part->actor->parent != KTHREADD ?
					     rebound :
					     1);
	}
	/* It runs in the time that its new rank wins. What a rival leaves, others may share. */
	if (complaint->state == THREAD_RUNNABLE && !trial->moved)
		ran_then_ns = fmin(ran_ns + ns.before - ns.after,
				   victim->demand * trial->before->report->account.ns);
	return (struct trouble){ ns.before / ran_ns, ns.after / fmax(ran_then_ns, ran_ns) };
}

/* Its longest stall, on a scale where one that counts is NOISY. */
static struct trouble stall_trouble(const struct trial *trial, const struct load *victim)
{
	const struct report *report = trial->before->report;
	const struct thread_table *table = &report->workload->time->times;
	double scale = NOISY / report->stall_ns;
	struct trouble worst = {};

	for_each_stall(stall, &table->stalls) {
		double left_ns = 0;

		if (victim->actor && &table->actors[stall->who] != victim->actor)
			continue;
		for_each_stall_part(part, &stall->behind)
			left_ns += left_of(trial, victim, table_actor(table, part->actor),
					   (double)part->ns);
		worst.before = fmax(worst.before, scale * (double)stall->ns);
		worst.after = fmax(worst.after, scale * left_ns);
	}
	return worst;
}

/* To share a core is better than to wait for one, so that trade is allowed. No other is. */
static bool meets_new_trouble(const struct trial *trial, const struct load *victim)
{
	enum thread_state state = trial->before->complaint.state;
	bool was_realtime = load_is_realtime(load_before(trial, victim));

	if (!load_is_among(trial, victim, trial->moved))
		return was_realtime && !load_is_realtime(victim) &&
		       forecast_waiting(trial, victim) >= trial->before->report->threshold;
	if (victim->kind == LOAD_REST)
		return victim->demand > cpuset_count(&victim->allowed) ||
		       (state == THREAD_RUNNING && forecast_sharing(trial, victim) >= NOISY);
	return forecast_waiting(trial, victim) >= NOISY ||
	       (state != THREAD_RUNNABLE && forecast_sharing(trial, victim) >= NOISY);
}

bool victim_gains(const struct trial *trial, const struct load *victim)
{
	struct trouble trouble = trial->before->complaint.state == THREAD_STALLED ?
					 stall_trouble(trial, victim) :
					 steady_trouble(trial, victim);

	return trouble.after < NOISY && trouble.after < LEAST_GAIN * trouble.before &&
	       !meets_new_trouble(trial, victim);
}
