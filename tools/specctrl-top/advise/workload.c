// SPDX-License-Identifier: GPL-2.0-only
#include "advise/workload.h"

#include "advise/tenants.h"
#include "advise/course.h"
#include "advise/victims.h"
#include "advise/workload_sums.h"
#include "model/history.h"

/* Two times that differ by no more than this part of the greater are much alike. */
#define MUCH_ALIKE 0.05

/* A job that came and went suffers about as much as the thread that it hurt, but is no victim. */
#define ROUGHLY_ALIKE 0.75

/* A CPU with less than this part of the worst one's exposure is not named beside it. */
#define PART_OF_WORST 0.1

static inline struct span cpu_time_of(const struct account *account, int cpu, enum figure figure)
{
	static const enum activity activities[NR_FIGURES] = {
		[FIGURE_IDLE_IBRS] = ACTIVITY_IDLE,
		[FIGURE_OFFLINE_IBRS] = ACTIVITY_OFFLINE,
		[FIGURE_KERNEL_IBRS] = ACTIVITY_KERNEL,
		[FIGURE_GUEST_IBRS] = ACTIVITY_GUEST,
	};

	if (figure == FIGURE_RAN)
		return account->cpus[cpu].busy;
	if (figure == FIGURE_SHARED)
		return account->cpus[cpu].shared;
	if (figure == FIGURE_EXPOSED)
		return account->cpus[cpu].exposed;
	return account_held_beside(account, cpu, activities[figure]);
}

/* A running sibling's IBRS is known only by the CPU, so the workload gets its part of that. */
static void add_running_siblings(const struct account *account, struct workload_report *workload)
{
	static const enum figure figures[] = { FIGURE_KERNEL_IBRS, FIGURE_GUEST_IBRS };

	for_each_cpu(cpu, &workload->ran_on) {
		struct span *ns = workload->cpus[cpu].sums.ns;

		for_each_entry(figure, figures) {
			ns[*figure] = span_part(ns[FIGURE_SHARED],
						cpu_time_of(account, cpu, *figure),
						account->cpus[cpu].shared);
			span_add(&workload->whole.list->sums.ns[*figure], ns[*figure]);
		}
	}
}

static inline enum answer in_some_minute(const struct report *report, int cpu, enum figure figure)
{
	if (!report->by_minute)
		return NO;
	if (cpuset_has(&report->history->suffered[figure], cpu))
		return YES;
	return cpuset_has(&report->history->may_have_suffered[figure], cpu) ? UNKNOWN : NO;
}

/*
 * A workload suffers if one thread does, if its time on one CPU does, or if the threshold's share
 * of all its running time does.
 */
static void judge_exposure(const struct report *report, enum figure figure)
{
	struct workload_report *workload = report->workload;
	const struct span *all = workload->all->sums.ns;
	enum answer suffers = NO;

	for (size_t i = 0; i < workload->threads.count; i++)
		suffers = either(suffers,
				 over_threshold(report, workload->threads.list[i].sums.ns[figure]));
	for_each_cpu(cpu, &workload->ran_on) {
		struct span ns = workload->cpus[cpu].sums.ns[figure];

		suffers = either(suffers, over_threshold(report, ns));
		suffers = either(suffers, in_some_minute(report, cpu, figure));
		workload->worst_ns[figure] = fmax(workload->worst_ns[figure], ns.min);
	}
	workload->suffers[figure] =
		either(suffers, both(over_threshold(report, all[FIGURE_RAN]),
				     reaches(all[figure], report->threshold, all[FIGURE_RAN])));
}

bool thread_is_worse_off(const struct thread_group *a, double a_ns, const struct thread_group *b,
			 double b_ns)
{
	bool one_has_exited = a->actor->exited != b->actor->exited;

	if (a->has_recovered != b->has_recovered)
		return b->has_recovered;
	if (fabs(a_ns - b_ns) > (one_has_exited ? ROUGHLY_ALIKE : MUCH_ALIKE) * fmax(a_ns, b_ns))
		return a_ns > b_ns;
	if (one_has_exited)
		return b->actor->exited;
	if (a->actor->born != b->actor->born)
		return a->actor->born < b->actor->born;
	return a->actor->thread.tid < b->actor->thread.tid;
}

static void sum_those_who_may_complain(const struct report *report)
{
	struct workload_report *workload = report->workload;
	const struct thread_table *table = &workload->time->times;

	for_each_thread_row(whole, table) {
		struct thread_row row = *whole;

		if (!workload_may_complain(workload->time, &table->actors[row.who]))
			continue;
		row.ns = span_if(workload_scope_has(workload, row.cpu), row.ns);
		if (row.ns.max || row.cpu == ANY_CPU || cpuset_has(&workload->scope, row.cpu))
			sums_add_row(&workload->judged, &row, table_actor(table, row.other));
	}
}

static void mark_victims(const struct report *report)
{
	const struct workload_report *workload = report->workload;

	for_each_group(thread, &workload->threads)
		thread->is_victim = thread_is_noisy(report, thread) == YES ||
				    (workload_may_complain(workload->time, thread->actor) &&
				     over_threshold(report, thread->sums.ns[FIGURE_EXPOSED]) ==
					     YES);
}

/* The victim of an incident may since have lost its name to a longer table. */
static void take_in_incidents(const struct report *report)
{
	struct workload_report *workload = report->workload;
	const struct episode *worst = NULL;

	for_each_episode(episode, report->history)
		if (episode->incident.lost_ns > (worst ? worst->incident.lost_ns : 0))
			worst = episode;
	if (!worst)
		return;
	workload->noisy = YES;
	if (!workload->worst)
		workload->worst = workload->all;
	if (is_noisy_on_the_whole(report, workload->worst) != YES)
		workload->incident = worst_incident(report, workload->worst) ?: worst;
}

static void judge_neighbours(const struct report *report)
{
	struct workload_report *workload = report->workload;

	workload->noisy = thread_is_noisy(report, workload->all);
	for_each_group(thread, &workload->threads) {
		enum answer noisy = thread_is_noisy(report, thread);

		workload->noisy = either(workload->noisy, noisy);
		if (noisy != YES)
			continue;
		thread->has_recovered = harm_has_stopped(report, thread->actor);
		if (!workload->nr_contended++ ||
		    thread_is_worse_off(thread, contended_ns(thread), workload->worst,
					contended_ns(workload->worst)))
			workload->worst = thread;
	}
	if (workload->noisy == YES && !workload->worst)
		workload->worst = workload->all;
	take_in_incidents(report);

	/* A workload that never ran has met nobody. */
	if (workload->time->waits_unknown || workload->time->lost_waits ||
	    *workload->time->narrowed_from || !workload->all->sums.ns[FIGURE_RAN].max)
		workload->noisy = either(workload->noisy, UNKNOWN);
}

/* Steal time is the work of neighbours whom a guest cannot see, whatever its provider promises. */
static void allow_for_hypervisor(const struct report *report)
{
	struct workload_report *workload = report->workload;

	for_each_cpu(cpu, &workload->ran_on)
		workload->steal_ns += report->account.cpus[cpu].steal_ns;
	workload->noisy_in_sight = workload->noisy;
	workload->lost_to_steal = report->machine->guest == YES && workload->steal_ns &&
				  workload->steal_ns >=
					  fmin(report->threshold * report->account.ns,
					       NOISY * workload->all->sums.ns[FIGURE_RAN].max);
	if (machine_may_hide_siblings(report->machine) || workload->lost_to_steal)
		workload->noisy = either(workload->noisy, UNKNOWN);
}

void judge_workload(struct report *report, struct cpuset *cpus)
{
	static const enum figure exposures[] = { FIGURE_EXPOSED, FIGURE_IDLE_IBRS,
						 FIGURE_OFFLINE_IBRS, FIGURE_KERNEL_IBRS,
						 FIGURE_GUEST_IBRS };
	struct cpuset used = report->account.workload->pinned;
	struct workload_report *workload;

	sum_workload(report, cpus);
	workload = report->workload;
	add_running_siblings(&report->account, workload);
	sum_those_who_may_complain(report);
	mark_victims(report);
	rank_threads(workload);
	for_each_entry(figure, exposures)
		judge_exposure(report, *figure);
	judge_neighbours(report);
	judge_tenants(report);
	allow_for_hypervisor(report);

	cpuset_or(&used, &workload->ran_on);
	cpuset_and(&used, cpus);
	*cpus = cpuset_empty(&used) ? workload->last_on : used;
}

struct span victim_time(const struct report *report, int cpu, enum figure figure)
{
	return report->workload ? report->workload->cpus[cpu].sums.ns[figure] :
				  cpu_time_of(&report->account, cpu, figure);
}

enum answer victim_suffers(const struct report *report, int cpu, enum figure figure)
{
	const struct workload_report *workload = report->workload;
	struct span ns = victim_time(report, cpu, figure);

	if (!workload)
		return either(over_threshold(report, ns), in_some_minute(report, cpu, figure));
	if (!ns.max)
		return NO;
	if (workload->suffers[figure] != YES)
		return workload->suffers[figure];
	if (ns.min && ns.min >= PART_OF_WORST * workload->worst_ns[figure])
		return YES;
	if (workload->worst_ns[figure])
		return over_threshold(report, ns);
	/* It surely suffered, on no known CPU: on one of those that surely did, then. */
	return cpu_time_of(&report->account, cpu, figure).min ? YES : UNKNOWN;
}

bool victim_may_be_doubted(const struct report *report, int cpu)
{
	return !report->workload || cpuset_empty(&report->workload->ran_on) ||
	       cpuset_has(&report->workload->ran_on, cpu);
}
