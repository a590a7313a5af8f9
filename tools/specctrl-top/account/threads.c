// SPDX-License-Identifier: GPL-2.0-only
/*
 * A sample's table knows idle states by their numbers, and may not have seen the siblings at all.
 * This puts it together with what the account knows of the CPUs.
 */
#include "account/threads.h"

#include <stdlib.h>

#include "account/evidence.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "model/thread_folding.h"

/* What one CPU and its siblings did in the interval, or what holds for several together. */
struct cpu_view {
	struct span busy, kernel;
	struct span ns[NR_FIGURES];
	double booked_ns; /* that the workload's rows have it running */

	/* To the tracer, a sibling that is offline looks as if its idle thread were running. */
	bool sibling_seen, idle_thread_seen;
	enum actor_kind unseen; /* what the sibling was, where the tracer did not see it */
	enum answer offline_ibrs;
	enum answer state_ibrs[NR_STATES]; /* of the sibling, by the tracer's numbers */
	int states[NR_STATES];		   /* the machine's numbers for those */
	bool drifted_on;
};

static const enum figure overlaps[] = { FIGURE_SHARED, FIGURE_EXPOSED, FIGURE_IDLE_IBRS,
					FIGURE_OFFLINE_IBRS };

struct tally {
	const struct interval *interval;
	const struct workload_time *sampled;
	struct thread_table *table;
	struct cpu_view *cpus, anywhere;
	double *wanted_ns; /* by actor: the time for which it surely ran or waited */

	/* The indexes of the actors that are made here, plus 1. */
	int idle[NR_STATES][YES + 1], others[NR_ACTOR_KINDS][YES + 1];
};

static enum answer slows(const struct interval *interval, struct ibrs_status ibrs)
{
	return ibrs_slows(ibrs.on, kernel_ibrs_slows(&interval->after->machine));
}

static void view_unseen_siblings(struct cpu_view *view, const struct interval *interval, int cpu)
{
	const struct machine *machine = &interval->after->machine;
	struct ibrs_status ibrs = IBRS_STATUS_UNKNOWN;

	if (core_is_unknown(machine, cpu) || cpuset_has(&interval->last.short_of_threads, cpu))
		return;
	view->unseen = ACTOR_NONE;
	for_each_sibling(sibling, machine, cpu) {
		struct ibrs_status own;

		if (!interval_stayed_offline(interval, sibling)) {
			view->unseen = ACTOR_UNKNOWN;
			return;
		}
		own = ibrs_while_offline(interval, sibling);
		ibrs = view->unseen == ACTOR_NONE ? own : ibrs_status_merge(ibrs, own);
		view->unseen = ACTOR_OFFLINE;
	}
	if (view->unseen == ACTOR_OFFLINE)
		view->offline_ibrs = slows(interval, ibrs);
}

static struct cpu_view view_cpu(const struct interval *interval, int cpu)
{
	const struct machine *machine = &interval->after->machine;
	const struct cpu_time *cpus = interval->account->cpus, *time = &cpus[cpu];
	int sibling = machine->cpus[cpu].next_sibling;
	struct cpu_view view = {
		.busy = span_widen(time->busy, time->untraced ? TICK_NS : 0, interval->ns),
		.kernel = time->kernel,
		.ns = { [FIGURE_SHARED] = time->shared,
			[FIGURE_EXPOSED] = time->exposed,
			[FIGURE_IDLE_IBRS] = time->held_beside[ACTIVITY_IDLE],
			[FIGURE_OFFLINE_IBRS] = time->held_beside[ACTIVITY_OFFLINE] },
		.sibling_seen = sibling != cpu && !interval_stayed_offline(interval, sibling),
		.drifted_on = reading_ibrs_drift(&time->drift) == YES ||
			      reading_ibrs_drift(&cpus[sibling].drift) == YES,
	};

	view.idle_thread_seen = view.sibling_seen && interval_is_steady(interval, sibling);
	view_unseen_siblings(&view, interval, cpu);
	for (int state = 0; state < NR_STATES; state++) {
		view.states[state] = idle_state_traced(machine, sibling, state);
		view.state_ibrs[state] = slows(interval,
					       cpus[sibling].states[view.states[state]].ibrs);
	}
	return view;
}

/* Keeps what is true of both. A CPU whose sibling was not seen has no rows of idle states. */
static void view_both(struct cpu_view *both, const struct cpu_view *more)
{
	for (int state = 0; more->sibling_seen && state < NR_STATES; state++) {
		if (!both->sibling_seen) {
			both->states[state] = more->states[state];
			both->state_ibrs[state] = more->state_ibrs[state];
		} else if (both->state_ibrs[state] != more->state_ibrs[state]) {
			both->state_ibrs[state] = UNKNOWN;
		}
	}
	both->sibling_seen |= more->sibling_seen;
	both->idle_thread_seen &= more->idle_thread_seen;
	both->drifted_on |= more->drifted_on;
	if (both->unseen != more->unseen || both->offline_ibrs != more->offline_ibrs) {
		both->unseen = ACTOR_UNKNOWN;
		both->offline_ibrs = UNKNOWN;
	}
}

/* Nothing is known of a CPU that was ejected, on which some of ANY_CPU's time may have been. */
static void view_ejected_cpus(struct tally *tally)
{
	const struct interval *interval = tally->interval;
	struct cpuset ejected = interval->before->machine.present;
	struct span unknown;

	cpuset_remove(&ejected, &interval->after->machine.present);
	if (cpuset_empty(&ejected))
		return;
	cpuset_or(&tally->table->allowed, &ejected);
	unknown = (struct span){ 0, interval->ns * cpuset_count(&ejected) };
	view_both(&tally->anywhere, &(struct cpu_view){});
	span_add(&tally->anywhere.busy, unknown);
	for_each_entry(figure, overlaps)
		span_add(&tally->anywhere.ns[*figure], unknown);
}

static void view_cpus(struct tally *tally)
{
	const struct interval *interval = tally->interval;
	struct cpu_view *anywhere = &tally->anywhere;
	bool first = true;

	for_each_cpu(cpu, &interval->after->machine.present) {
		const struct cpu_view *view = &tally->cpus[cpu];

		tally->cpus[cpu] = view_cpu(interval, cpu);
		if (!cpuset_has(&tally->table->allowed, cpu))
			continue;
		if (first)
			*anywhere = (struct cpu_view){ .idle_thread_seen = true,
						       .unseen = view->unseen,
						       .offline_ibrs = view->offline_ibrs };
		first = false;
		view_both(anywhere, view);
		span_add(&anywhere->busy, view->busy);
		span_add(&anywhere->kernel, view->kernel);
		for_each_entry(figure, overlaps)
			if (interval->after->cpus[cpu].watched)
				span_add(&anywhere->ns[*figure], view->ns[*figure]);
	}
	view_ejected_cpus(tally);
}

static int plain_actor(struct tally *tally, enum actor_kind kind, enum answer ibrs)
{
	int *index = &tally->others[kind][ibrs];

	if (!*index)
		*index = 1 + table_add_actor(tally->table, &(struct actor){ kind, .ibrs = ibrs });
	return *index - 1;
}

/* A state goes by its name from here on, as its number lasts only as long as the driver. */
static int idle_actor(struct tally *tally, const struct cpu_view *view, int traced_state)
{
	const struct machine *machine = &tally->interval->after->machine;
	enum answer ibrs = view->state_ibrs[traced_state];
	int state = view->states[traced_state], *index = &tally->idle[state][ibrs];

	if (!*index) {
		struct actor actor = { idle_state_polls(machine, state) ? ACTOR_POLL : ACTOR_IDLE,
				       .ibrs = ibrs };

		text_set(actor.name, machine->states[state].name);
		*index = 1 + table_add_actor(tally->table, &actor);
	}
	return *index - 1;
}

static bool was_seen(const struct cpu_view *view, const struct actor *sibling)
{
	if (sibling->kind == ACTOR_IDLE_THREAD)
		return view->idle_thread_seen;
	return view->sibling_seen && sibling->kind != ACTOR_UNKNOWN;
}

/* The index of what the sibling did, as an account has it. */
static int sibling_actor(struct tally *tally, const struct cpu_view *view, int other)
{
	const struct actor *sibling = table_actor(&tally->sampled->times, other);

	if (!was_seen(view, sibling))
		return plain_actor(tally, view->unseen, view->offline_ibrs);
	return sibling->kind == ACTOR_IDLE ? idle_actor(tally, view, sibling->state) : other;
}

static void infer(struct tally *tally, const struct thread_row *row, enum figure figure,
		  struct span ns)
{
	if (ns.min || ns.max)
		table_add_row(tally->table, (struct thread_row){ row->who, THREAD_INFERRED,
								 NO_ACTOR, row->cpu, ns, figure });
}

/* Drift exposes a thread whatever its sibling does, for its part of what the CPU is known to. */
static void infer_drift(struct tally *tally, const struct cpu_view *view,
			const struct thread_row *row)
{
	struct span part = span_part(row->ns, view->ns[FIGURE_EXPOSED], view->busy), seen, all;
	struct sums sums = {};

	sums_add_row(&sums, row, table_actor(tally->table, row->other));
	seen = sums.ns[FIGURE_EXPOSED];
	all = span_either(seen, part, row->ns.max);
	infer(tally, row, FIGURE_EXPOSED, (struct span){ all.min - seen.min, all.max - seen.max });
}

static void add_running(struct tally *tally, struct thread_row row)
{
	const struct cpu_view *view = row.cpu == ANY_CPU ? &tally->anywhere : &tally->cpus[row.cpu];
	bool seen = was_seen(view, table_actor(&tally->sampled->times, row.other));

	row.other = row.ns.max ? sibling_actor(tally, view, row.other) : NO_ACTOR;
	table_add_row(tally->table, row);
	if (seen && view->drifted_on)
		infer_drift(tally, view, &row);
	for (int i = 0; !seen && i < ARRAY_SIZE(overlaps); i++)
		infer(tally, &row, overlaps[i],
		      span_part(row.ns, view->ns[overlaps[i]], view->busy));
	if (tally->sampled->untraced)
		infer(tally, &row, FIGURE_INTERRUPTED,
		      (struct span){ 0, lesser(row.ns.max, view->kernel.max) });
}

/* The tracer does not tell whose quota ran out, but the sample has those that were reached. */
static int quota_actor(struct tally *tally, int who, int other)
{
	const struct quota *quota = placements_tightest_quota(&tally->sampled->placements,
							      &tally->sampled->times.actors[who]);
	struct actor actor = { ACTOR_QUOTA };

	if (!quota)
		return other;
	text_set(actor.cgroup, *quota->cgroup ? quota->cgroup : "/");
	return table_add_actor(tally->table, &actor);
}

/* A CPU that waits for a thread to wake is idle, in whatever state. */
static int rival_actor(struct tally *tally, int who, int other)
{
	const struct actor *rival = table_actor(&tally->sampled->times, other);

	if (rival->kind == ACTOR_QUOTA && !*rival->cgroup)
		return quota_actor(tally, who, other);
	return actor_is_of(rival, IDLE_KINDS) ? plain_actor(tally, ACTOR_IDLE, UNKNOWN) : other;
}

static struct span scaled(struct span ns, double part, double whole)
{
	if (part >= whole)
		return ns;
	return (struct span){ floor(ns.min * part / whole), floor(ns.max * part / whole) };
}

/* An event that falls on the very moment of a sample may leave a CPU, or a thread, overfull. */
static struct thread_row fit_in_interval(const struct tally *tally, struct thread_row row)
{
	double most_ns = 0;

	if (row.state == THREAD_RUNNING && row.cpu != ANY_CPU)
		most_ns = tally->cpus[row.cpu].booked_ns;
	if (tally->sampled->has_stalls && row.state != THREAD_STALLED)
		most_ns = greater(most_ns, tally->wanted_ns[row.who]);
	row.ns = scaled(row.ns, tally->interval->ns, most_ns);
	return row;
}

static void add_row(struct tally *tally, struct thread_row row)
{
	if (row.state == THREAD_RUNNING) {
		add_running(tally, row);
		return;
	}
	if (row_is_waiting(&row))
		row.other = rival_actor(tally, row.who, row.other);
	table_add_row(tally->table, row);
	/* For all that /proc tells, it was one wait. */
	if (row_is_waiting(&row) && tally->sampled->untraced)
		table_add_row(tally->table, (struct thread_row){ row.who,
								 THREAD_STALLED,
								 NO_ACTOR,
								 row.cpu,
								 { 0, row.ns.max },
								 .longest_ns = row.ns.max });
}

static void name_parts_of_stalls(struct tally *tally)
{
	for_each_stall(stall, &tally->table->stalls) {
		for_each_stall_part(part, &stall->behind)
			part->actor = rival_actor(tally, stall->who, part->actor);
		for_each_stall_part(part, &stall->sibling)
			part->actor = sibling_actor(tally, &tally->cpus[stall->cpu], part->actor);
	}
}

struct workload_time *threads_between(const struct interval *interval)
{
	const struct workload_time *sampled = interval->after->workload;
	struct tally tally = { interval, sampled };
	struct workload_time *workload;

	if (!sampled || !interval->before->workload)
		return NULL;
	workload = workload_copy(sampled);
	tally.table = &workload->times;
	tally.table->nr_rows = 0;
	tally.cpus = must_calloc(interval->after->machine.nr_cpus, sizeof(*tally.cpus));
	tally.wanted_ns = must_calloc(sampled->times.nr_actors, sizeof(*tally.wanted_ns));
	view_cpus(&tally);

	for_each_thread_row(row, &sampled->times) {
		if (row->state == THREAD_RUNNING && row->cpu != ANY_CPU)
			tally.cpus[row->cpu].booked_ns += row->ns.min;
		if ((row->state == THREAD_RUNNING || row_is_waiting(row)) &&
		    sampled->times.actors[row->who].kind == ACTOR_THREAD)
			tally.wanted_ns[row->who] += row->ns.max;
	}
	for_each_thread_row(row, &sampled->times)
		add_row(&tally, fit_in_interval(&tally, *row));
	name_parts_of_stalls(&tally);
	/* The oldest samples with threads do not bound the time of those that they left unnamed. */
	if (!sampled->has_stalls && !sampled->untraced)
		table_bound_unnamed(tally.table, interval->ns, UINT64_MAX);
	merge_and_cap(tally.table);
	free(tally.wanted_ns);
	free(tally.cpus);
	return workload;
}
