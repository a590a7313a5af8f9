// SPDX-License-Identifier: GPL-2.0-only
#include "account/threads.h"

#include <stdlib.h>

#include "account/evidence.h"
#include "lib/fail.h"
#include "lib/text.h"

/* What one CPU, or several together, did in the interval. */
struct cpu_sums {
	struct span busy;
	struct span ns[NR_FIGURES];
	double booked_ns; /* that the workload's rows have it running */
};

static const enum figure overlaps[] = { FIGURE_SHARED, FIGURE_EXPOSED, FIGURE_IDLE_IBRS,
					FIGURE_OFFLINE_IBRS };

struct tally {
	const struct interval *interval;
	struct thread_table *times;
	struct cpu_sums *cpus, anywhere;

	/* The indexes of the actors that are made here, plus 1. */
	int idle[NR_STATES][YES + 1], others[NR_ACTOR_KINDS][YES + 1];
};

static struct cpu_sums sums_of(const struct interval *interval, int cpu)
{
	const struct cpu_time *time = &interval->account->cpus[cpu];
	struct cpu_sums sums = { span_widen(time->busy, time->untraced ? TICK_NS : 0,
					    interval->ns) };

	sums.ns[FIGURE_SHARED] = time->shared;
	sums.ns[FIGURE_EXPOSED] = time->exposed;
	sums.ns[FIGURE_IDLE_IBRS] = time->held_beside[ACTIVITY_IDLE];
	sums.ns[FIGURE_OFFLINE_IBRS] = time->held_beside[ACTIVITY_OFFLINE];
	return sums;
}

static void add(struct tally *tally, const struct thread_row *row, enum figure figure, int actor,
		struct span ns)
{
	if (ns.max || figure == FIGURE_RAN)
		times_add_row(tally->times,
			      (struct thread_row){ row->thread, row->cpu, figure, actor, ns });
}

static int plain_actor(struct tally *tally, enum actor_kind kind, enum answer ibrs)
{
	int *index = &tally->others[kind][ibrs];

	if (!*index)
		*index = 1 + times_add_actor(tally->times, &(struct actor){ kind, .ibrs = ibrs });
	return *index - 1;
}

/* A state goes by its name from here on, as its number lasts only as long as the driver. */
static int idle_actor(struct tally *tally, int state, enum answer ibrs)
{
	const struct machine *machine = &tally->interval->after->machine;
	struct actor actor = { idle_state_polls(machine, state) ? ACTOR_POLL : ACTOR_IDLE,
			       .ibrs = ibrs };

	text_set(actor.name, machine->states[state].name);
	if (!tally->idle[state][ibrs])
		tally->idle[state][ibrs] = 1 + times_add_actor(tally->times, &actor);
	return tally->idle[state][ibrs] - 1;
}

static enum answer slows(const struct interval *interval, struct ibrs_status ibrs)
{
	return ibrs_slows(ibrs.on, kernel_ibrs_slows(&interval->after->machine));
}

static struct span time_if(enum answer so, struct span ns)
{
	return (struct span){ so == YES ? ns.min : 0, so == NO ? 0 : ns.max };
}

/* The tracer did not see the sibling, so the thread gets its part of what the CPU is known to. */
static void add_unseen(struct tally *tally, const struct thread_row *row)
{
	const struct interval *interval = tally->interval;
	const struct machine *machine = &interval->after->machine;
	const struct cpu_sums *sums = row->cpu == ANY_CPU ? &tally->anywhere :
							    &tally->cpus[row->cpu];
	struct ibrs_status ibrs = IBRS_STATUS_UNKNOWN;
	enum actor_kind kind = ACTOR_UNKNOWN;

	if (row->cpu != ANY_CPU && !core_is_unknown(machine, row->cpu) &&
	    !cpuset_has(&interval->last.short_of_threads, row->cpu)) {
		kind = ACTOR_NONE;
		for_each_sibling(sibling, machine, row->cpu) {
			struct ibrs_status own;

			if (!interval_stayed_offline(interval, sibling)) {
				kind = ACTOR_UNKNOWN;
				break;
			}
			own = ibrs_while_offline(interval, sibling);
			ibrs = kind == ACTOR_NONE ? own : ibrs_status_merge(ibrs, own);
			kind = ACTOR_OFFLINE;
		}
	}
	add(tally, row, FIGURE_BESIDE,
	    plain_actor(tally, kind, kind == ACTOR_OFFLINE ? slows(interval, ibrs) : UNKNOWN),
	    row->ns);
	for_each_entry(figure, overlaps)
		add(tally, row, *figure, NO_ACTOR,
		    span_part(row->ns, sums->ns[*figure], sums->busy));
}

/* To the tracer, a sibling that is offline looks as if its idle thread were running. */
static bool sibling_was_seen(const struct interval *interval, int cpu, enum actor_kind kind)
{
	const struct machine *machine = &interval->after->machine;
	int sibling = machine->cpus[cpu].next_sibling;

	if (kind == ACTOR_UNKNOWN || sibling == cpu || interval_stayed_offline(interval, sibling))
		return false;
	return kind != ACTOR_IDLE_THREAD || interval_is_steady(interval, sibling);
}

static bool core_has_drifted_on(const struct account *account, int cpu, int sibling)
{
	return reading_ibrs_drift(&account->cpus[cpu].drift) == YES ||
	       reading_ibrs_drift(&account->cpus[sibling].drift) == YES;
}

static void add_seen(struct tally *tally, const struct thread_row *row, const struct actor *beside)
{
	const struct interval *interval = tally->interval;
	const struct machine *machine = &interval->after->machine;
	const struct cpu_sums *sums = &tally->cpus[row->cpu];
	int sibling = machine->cpus[row->cpu].next_sibling, actor = row->actor;
	int state = idle_state_traced(machine, sibling, beside->state);
	struct span exposed = SPAN_NONE;

	if (beside->kind == ACTOR_IDLE) {
		enum answer ibrs = slows(interval,
					 interval->account->cpus[sibling].states[state].ibrs);

		actor = idle_actor(tally, state, ibrs);
		exposed = time_if(ibrs, row->ns);
		add(tally, row, FIGURE_IDLE_IBRS, NO_ACTOR, exposed);
	}
	if (beside->kind != ACTOR_IDLE || idle_state_polls(machine, state))
		add(tally, row, FIGURE_SHARED, NO_ACTOR, row->ns);
	if (core_has_drifted_on(interval->account, row->cpu, sibling))
		exposed = span_either(exposed,
				      span_part(row->ns, sums->ns[FIGURE_EXPOSED], sums->busy),
				      row->ns.max);
	add(tally, row, FIGURE_EXPOSED, NO_ACTOR, exposed);
	add(tally, row, FIGURE_BESIDE, actor, row->ns);
}

static bool is_running_time(const struct thread_row *row)
{
	return row->figure == FIGURE_RAN || row->figure == FIGURE_BESIDE;
}

/* The tracer's books close a moment after a sample's clock is read, so a CPU may seem overfull. */
static struct thread_row fit_in_interval(const struct tally *tally, struct thread_row row)
{
	double booked_ns = row.cpu == ANY_CPU ? 0 : tally->cpus[row.cpu].booked_ns;

	if (is_running_time(&row) && booked_ns > tally->interval->ns)
		row.ns = (struct span){ floor(row.ns.min * tally->interval->ns / booked_ns),
					floor(row.ns.max * tally->interval->ns / booked_ns) };
	return row;
}

static void add_row(struct tally *tally, const struct thread_row *row, const struct actor *actors)
{
	if (!is_running_time(row)) {
		times_add_row(tally->times, *row);
		return;
	}
	add(tally, row, FIGURE_RAN, NO_ACTOR, row->ns);
	if (row->figure == FIGURE_BESIDE &&
	    sibling_was_seen(tally->interval, row->cpu, actors[row->actor].kind))
		add_seen(tally, row, &actors[row->actor]);
	else
		add_unseen(tally, row);
}

/* Nothing is known of a CPU that was ejected, on which some of ANY_CPU's time may have been. */
static void add_ejected_cpus(struct cpu_sums *sums, struct cpuset *allowed,
			     const struct interval *interval)
{
	struct cpuset ejected = interval->before->machine.present;
	struct span unknown;

	cpuset_remove(&ejected, &interval->after->machine.present);
	cpuset_or(allowed, &ejected);
	unknown = (struct span){ 0, interval->ns * cpuset_count(&ejected) };
	span_add(&sums->busy, unknown);
	for_each_entry(figure, overlaps)
		span_add(&sums->ns[*figure], unknown);
}

struct workload_time *threads_between(const struct interval *interval)
{
	const struct workload_time *sampled = interval->after->workload;
	const struct machine *machine = &interval->after->machine;
	struct tally tally = { interval };
	struct workload_time *workload;

	if (!sampled || !interval->before->workload)
		return NULL;
	workload = workload_copy(sampled);
	tally.times = &workload->times;
	tally.times->nr_rows = 0;
	tally.cpus = must_calloc(machine->nr_cpus, sizeof(*tally.cpus));

	for_each_cpu(cpu, &machine->present) {
		tally.cpus[cpu] = sums_of(interval, cpu);
		if (!cpuset_has(&sampled->allowed, cpu))
			continue;
		span_add(&tally.anywhere.busy, tally.cpus[cpu].busy);
		for_each_entry(figure, overlaps)
			if (interval->after->cpus[cpu].watched)
				span_add(&tally.anywhere.ns[*figure], tally.cpus[cpu].ns[*figure]);
	}
	add_ejected_cpus(&tally.anywhere, &workload->allowed, interval);
	for_each_thread_row(row, &sampled->times)
		if (is_running_time(row) && row->cpu != ANY_CPU)
			tally.cpus[row->cpu].booked_ns += row->ns.min;
	for_each_thread_row(row, &sampled->times) {
		struct thread_row fitted = fit_in_interval(&tally, *row);

		add_row(&tally, &fitted, sampled->times.actors);
	}
	merge_and_cap(tally.times);
	free(tally.cpus);
	return workload;
}
