// SPDX-License-Identifier: GPL-2.0-only
#include "account/overlap.h"

#include "account/epoch.h"
#include "account/evidence.h"
#include "account/guest_time.h"

/* A victim and one of its siblings. */
struct pair {
	const struct interval *interval;
	int cpu, sibling;
	const struct residency *own, *other;
	enum answer ibrs_slows;		 /* when the kernel has set it */
	struct span busy;		 /* the victim's */
	struct span held[NR_ACTIVITIES]; /* this sibling's rows so far, where it held IBRS */
};

/* Untraced, a CPU's times are known only to a tick. */
static struct span widen_if_untraced(const struct interval *interval,
				     const struct residency *residency, struct span ns)
{
	return residency->measured && !residency->traced ? span_widen(ns, TICK_NS, interval->ns) :
							   ns;
}

static void add_row(struct pair *pair, enum activity activity, unsigned int states,
		    struct ibrs_status ibrs, struct span ns)
{
	enum answer slows = pair->ibrs_slows;
	struct row row = { pair->sibling, activity, states, ibrs, ns };

	if (activity == ACTIVITY_GUEST)
		slows = answer(guest_ibrs_slows(pair->interval->account));
	row.ibrs.on = ibrs_slows(ibrs.on, slows);
	epoch_add_row(pair->interval->epoch, pair->cpu, &row);
	span_add(&pair->held[activity], row_held(&row));
}

static bool has_partner_times(const struct pair *pair)
{
	return pair->other->traced && pair->other->partner == pair->cpu;
}

/* How long the victim ran while its sibling idled in @states. */
static struct span beside_states(const struct pair *pair, unsigned int states)
{
	struct span idle;

	if (has_partner_times(pair)) {
		double ran = lesser(residency_partner_ran(pair->other, states), pair->busy.max);

		/* To the tracer, a CPU that is offline looks as if it were running. */
		if (pair->own->traced || !pair->own->measured)
			return (struct span){ pair->own->traced ? ran : 0, ran };
	}
	idle = residency_in(pair->other, states);
	if (!idle.max)
		return SPAN_NONE;
	return span_overlap(pair->busy, widen_if_untraced(pair->interval, pair->other, idle),
			    pair->interval->ns);
}

/* Bounds on a set of states are closer than the sum of each one's, so those share a row. */
static void add_idle_rows(struct pair *pair)
{
	const struct state_time *states = pair->interval->account->cpus[pair->sibling].states;

	for (enum answer on = UNKNOWN; on <= YES; on++) {
		struct ibrs_status ibrs = { on, EVIDENCE_HARDWARE };
		unsigned int used = 0;

		for_each_state(state, pair->other->states_where[on]) {
			if (has_partner_times(pair) && pair->own->traced) {
				add_row(pair, ACTIVITY_IDLE, BIT(state), states[state].ibrs,
					beside_states(pair, BIT(state)));
			} else if (states[state].ns.max) {
				used |= BIT(state);
				ibrs = ibrs_status_merge(ibrs, states[state].ibrs);
			}
		}
		if (used)
			add_row(pair, ACTIVITY_IDLE, used, ibrs, beside_states(pair, used));
	}
}

/* The sibling ran for @both with the victim, and spent @part of its own @busy time in one way. */
static struct span beside_part(struct span both, struct span busy, struct span part)
{
	struct span beside = { greater(both.min - (busy.max - part.min), 0),
			       lesser(both.max, part.max) };

	beside.min = lesser(beside.min, beside.max);
	return beside;
}

/* Returns how long the two ran together. */
static struct span add_running_rows(struct pair *pair)
{
	const struct interval *interval = pair->interval;
	const struct cpu_time *other = &interval->account->cpus[pair->sibling];
	struct span busy = widen_if_untraced(interval, pair->other, other->busy), both, kernel,
		    guest;
	bool in_kernel = interval->after->machine.mode == MODE_IBRS;

	both = span_overlap(pair->busy, busy, interval->ns);
	if (has_partner_times(pair) && pair->own->traced)
		both = span_less(pair->busy, beside_states(pair, ALL_STATES));
	kernel = beside_part(both, other->busy, other->kernel);
	guest = beside_part(both, busy, other->guest.ibrs);

	add_row(pair, ACTIVITY_KERNEL, 0, (struct ibrs_status){ answer(in_kernel) }, kernel);
	add_row(pair, ACTIVITY_GUEST, 0, (struct ibrs_status){ YES, EVIDENCE_OBSERVED }, guest);
	add_row(pair, ACTIVITY_THREAD, 0, (struct ibrs_status){ NO },
		span_less(span_less(both, kernel), guest));
	return both;
}

/* cpuidle leaves POLL within a tick, so the long sleep that its counters miss is not there. */
static struct span beside_polling(const struct pair *pair)
{
	unsigned int states = machine_states(&pair->interval->after->machine, pair->sibling);
	unsigned int polling = pair->interval->polling & (states | BIT(STATE_DEFAULT));

	if (!pair->other->traced && polling == BIT(0) && !pair->other->entries[0])
		return SPAN_NONE;
	return beside_states(pair, polling);
}

static void add_sibling(struct pair *pair)
{
	struct cpu_time *time = &pair->interval->account->cpus[pair->cpu];
	struct span any = { 0, pair->busy.max }, both = any, shared = any;

	if (interval_stayed_offline(pair->interval, pair->sibling)) {
		add_row(pair, ACTIVITY_OFFLINE, 0,
			ibrs_while_offline(pair->interval, pair->sibling), pair->busy);
		return;
	}
	if (pair->other->measured) {
		add_idle_rows(pair);
		both = add_running_rows(pair);
		shared = both;
		span_add(&shared, beside_polling(pair));
	} else {
		add_row(pair, ACTIVITY_IDLE, ALL_STATES, IBRS_STATUS_UNKNOWN, any);
		if (pair->interval->account->cpus[pair->sibling].guest.ibrs.max)
			add_row(pair, ACTIVITY_GUEST, 0, IBRS_STATUS_UNKNOWN, any);
	}
	time->beside_busy = span_either(time->beside_busy, both, pair->busy.max);
	time->shared = span_either(time->shared, shared, pair->busy.max);
}

static void add_hidden_sibling(struct pair *pair)
{
	const struct idle_model *model = &pair->interval->last;
	struct span any = { 0, pair->busy.max };
	struct ibrs_status first, last;

	pair->sibling = HIDDEN_SIBLING;
	if (core_is_unknown(model->machine, pair->cpu)) {
		add_row(pair, ACTIVITY_IDLE, ALL_STATES, IBRS_STATUS_UNKNOWN, any);
		pair->interval->account->cpus[pair->cpu].shared = any;
	}
	if (!cpuset_has(&model->short_of_threads, pair->cpu))
		return;
	first = ibrs_while_offline(pair->interval, cpuset_first(&model->unpaired));
	last = ibrs_while_offline(pair->interval, cpuset_last(&model->unpaired));
	add_row(pair, ACTIVITY_OFFLINE, 0, ibrs_status_merge(first, last),
		model->hidden_siblings == YES ? pair->busy : any);
}

static bool has_drifted_on(const struct sample *sample, int cpu)
{
	return cpuset_has(&sample->machine.online, cpu) &&
	       reading_ibrs_drift(&sample->cpus[cpu].hardware) == YES;
}

/* Drift that only one end shows began or ended on the way, unless the other has no reading. */
static struct span beside_drift(const struct pair *pair, int cpu)
{
	const struct sample *before = pair->interval->before, *after = pair->interval->after;
	bool was = has_drifted_on(before, cpu), is = has_drifted_on(after, cpu);

	if (is &&
	    (was || !cpuset_has(&before->machine.online, cpu) || !before->cpus[cpu].hardware.taken))
		return pair->busy;
	return (struct span){ 0, was || is ? pair->busy.max : 0 };
}

/* Two siblings may hold IBRS at once. Returns the part of @pair's that exposed the victim. */
static struct span add_held(struct pair *pair)
{
	struct cpu_time *time = &pair->interval->account->cpus[pair->cpu];
	struct span exposed = pair->held[ACTIVITY_IDLE];

	span_add(&exposed, pair->held[ACTIVITY_OFFLINE]);
	for (int activity = 0; activity < NR_ACTIVITIES; activity++) {
		time->held_beside[activity] = span_either(time->held_beside[activity],
							  pair->held[activity], pair->interval->ns);
		pair->held[activity] = SPAN_NONE;
	}
	return exposed;
}

void overlap_add(const struct interval *interval, int cpu, const struct residency *residencies)
{
	struct cpu_time *time = &interval->account->cpus[cpu];
	struct pair pair = { interval, cpu, .own = &residencies[cpu] };
	struct span exposed;

	pair.ibrs_slows = kernel_ibrs_slows(&interval->after->machine);
	pair.busy = widen_if_untraced(interval, pair.own, time->busy);
	exposed = beside_drift(&pair, cpu);
	for_each_sibling(sibling, &interval->after->machine, cpu) {
		pair.sibling = sibling;
		pair.other = &residencies[sibling];
		add_sibling(&pair);
		exposed = span_either(exposed, add_held(&pair), pair.busy.max);
		exposed = span_either(exposed, beside_drift(&pair, sibling), pair.busy.max);
	}
	add_hidden_sibling(&pair);
	time->exposed = span_either(exposed, add_held(&pair), pair.busy.max);
}
