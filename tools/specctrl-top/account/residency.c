// SPDX-License-Identifier: GPL-2.0-only
#include "account/residency.h"

#include "model/idle_states.h"

static double sum(const double values[NR_STATES], unsigned int states)
{
	double total = 0;

	for_each_state(state, states)
		total += values[state];
	return total;
}

/* Each CPU's slot is read at an instant of its own, so its times are scaled to the interval. */
static void from_tracer(struct residency *residency, const struct interval *interval, int cpu)
{
	const struct cpu_sample *a = &interval->before->cpus[cpu], *b = &interval->after->cpus[cpu];
	double ns = interval->ns, scale = ns / rise(a->time_ns, b->time_ns);

	for (int i = 0; i < NR_STATES; i++) {
		const struct state_counts *was = &a->states[i], *is = &b->states[i];
		int state = idle_state_traced(&interval->after->machine, cpu, i);

		if (!memcmp(was, is, sizeof(*is)))
			continue;
		residency->entries[state] += rise(was->entries, is->entries);
		residency->booked[state] +=
			round_within(scale * rise(was->asleep_ns, is->asleep_ns), ns);
		residency->partner_ran[state] +=
			round_within(scale * rise(was->partner_ran_ns, is->partner_ran_ns), ns);
	}
	residency->traced = true;
	residency->idle = lesser(sum(residency->booked, ALL_STATES), ns);
	if (a->partner == b->partner)
		residency->partner = b->partner;
}

static double open_ns(const struct cpu_sample *counts)
{
	if (counts->open_ns != NS_UNKNOWN)
		return (double)counts->open_ns;
	return counts->state == STATE_RUNNING ? 0 : INFINITY;
}

/*
 * cpuidle books a sleep whole, when it ends. So it books the head of a sleep that began before
 * the interval, and leaves out the tail that is open at its end:
 *
 *	idle = booked - head + tail
 *
 * /proc/stat gives idle, so a bound on either the head or the tail is a bound on the other.
 */
static void from_cpuidle(struct residency *residency, const struct interval *interval, int cpu)
{
	const struct cpu_sample *a = &interval->before->cpus[cpu], *b = &interval->after->cpus[cpu];
	double shortfall;

	for (int state = 0; state < interval->after->machine.nr_states; state++) {
		const struct state_counts *was = &a->states[state], *is = &b->states[state];

		residency->entries[state] = greater(rise(was->entries, is->entries), 0);
		residency->booked[state] = greater(rise(was->asleep_ns, is->asleep_ns), 0);
	}
	/* Sleeps that come to less than a tick may not show in /proc/stat. */
	if (!residency->idle)
		residency->idle = lesser(sum(residency->booked, ALL_STATES),
					 lesser(TICK_NS, interval->ns) / 2);
	shortfall = greater(residency->idle - sum(residency->booked, ALL_STATES), 0);
	residency->unbooked = greater(shortfall, lesser(open_ns(b), open_ns(a) + shortfall));

	/* The module knows where a long sleep is being spent. */
	if (b->open_ns == NS_UNKNOWN && b->state != STATE_UNKNOWN && b->state != STATE_RUNNING)
		residency->unbooked_states = BIT(b->state);
	else
		residency->unbooked_states = idle_allowed(&interval->first, cpu).possibly |
					     idle_allowed(&interval->last, cpu).possibly;
}

static void from_ticks(struct residency *residency, const struct cpu_sample *a,
		       const struct cpu_sample *b, unsigned int states)
{
	for_each_state(state, states)
		residency->entries[state] = NAN;
	if (states == BIT(STATE_DEFAULT) && a->has_entries && b->has_entries &&
	    b->entries >= a->entries)
		residency->entries[STATE_DEFAULT] = rise(a->entries, b->entries);
	residency->unbooked = residency->idle;
	residency->unbooked_states = states;
}

void residency_between(struct residency *residency, const struct interval *interval, int cpu)
{
	const struct machine *old = &interval->before->machine,
			     *machine = &interval->after->machine;
	const struct cpu_sample *a, *b;
	bool same_states;

	*residency = (struct residency){ .partner = -1 };
	if (!interval_is_steady(interval, cpu) || !cpuset_has(&machine->online, cpu) ||
	    interval->ns <= 0)
		return;
	a = &interval->before->cpus[cpu];
	b = &interval->after->cpus[cpu];
	if (!a->watched || !b->watched || !a->has_ticks || !b->has_ticks)
		return;

	residency->measured = true;
	same_states = interval->same_states &&
		      old->cpus[cpu].has_cpuidle == machine->cpus[cpu].has_cpuidle;
	if (same_states && a->traced && b->traced) {
		from_tracer(residency, interval, cpu);
		return;
	}

	residency->idle = clamp_to(rise(a->idle_ticks, b->idle_ticks) * TICK_NS, interval->ns);
	if (same_states && machine->cpus[cpu].has_cpuidle &&
	    !interval->after->sources[SOURCE_BPF].on)
		from_cpuidle(residency, interval, cpu);
	else
		from_ticks(residency, a, b, machine_states(machine, cpu));
}

static double most_in(const struct residency *residency, unsigned int states)
{
	return lesser(residency->idle,
		      sum(residency->booked, states) +
			      (residency->unbooked_states & states ? residency->unbooked : 0));
}

struct span residency_in(const struct residency *residency, unsigned int states)
{
	double most = most_in(residency, states);

	if (residency->traced)
		return span_exactly(most);
	return (struct span){ lesser(residency->idle - most_in(residency, ~states), most), most };
}

double residency_partner_ran(const struct residency *residency, unsigned int states)
{
	return sum(residency->partner_ran, states);
}
