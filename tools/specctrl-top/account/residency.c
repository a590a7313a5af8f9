// SPDX-License-Identifier: GPL-2.0-only
#include "account/residency.h"

/* Signed, as a reading of an open sleep can run a little ahead of its booking. */
static double rise(uint64_t before, uint64_t after)
{
	return (double)(int64_t)(after - before);
}

static double sum(const double values[NR_STATES], unsigned int states)
{
	double total = 0;

	for_each_state(state, states)
		total += values[state];
	return total;
}

/* With no driver the tracepoint's states 0 and 1 are polling and the default idle routine. */
static int state_meant(const struct machine *machine, int cpu, int state)
{
	return machine->cpus[cpu].has_cpuidle && state < machine->nr_states ? state : STATE_DEFAULT;
}

static void from_tracer(struct residency *residency, const struct sample *before,
			const struct sample *after, int cpu)
{
	const struct cpu_sample *a = &before->cpus[cpu], *b = &after->cpus[cpu];
	double ns = rise(a->time_ns, b->time_ns);

	for (int i = 0; i < NR_STATES; i++) {
		int state = state_meant(&after->machine, cpu, i);

		residency->entries[state] += rise(a->states[i].entries, b->states[i].entries);
		residency->booked[state] +=
			share_clamp(rise(a->states[i].asleep_ns, b->states[i].asleep_ns) / ns);
		residency->partner_ran[state] += share_clamp(
			rise(a->states[i].partner_ran_ns, b->states[i].partner_ran_ns) / ns);
	}
	residency->traced = true;
	residency->idle = share_clamp(sum(residency->booked, ALL_STATES));
	if (a->partner == b->partner)
		residency->partner = b->partner;
}

static double open_share(const struct cpu_sample *counts, double ns)
{
	if (counts->open_ns != NS_UNKNOWN)
		return (double)counts->open_ns / ns;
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
static void from_cpuidle(struct residency *residency, const struct sample *before,
			 const struct sample *after, int cpu, unsigned int allowed)
{
	const struct cpu_sample *a = &before->cpus[cpu], *b = &after->cpus[cpu];
	double ns = rise(before->time_ns, after->time_ns), shortfall;

	for (int state = 0; state < after->machine.nr_states; state++) {
		residency->entries[state] =
			fmax(rise(a->states[state].entries, b->states[state].entries), 0);
		residency->booked[state] =
			fmax(rise(a->states[state].asleep_ns, b->states[state].asleep_ns), 0) / ns;
	}
	shortfall = fmax(residency->idle - sum(residency->booked, ALL_STATES), 0);
	residency->unbooked = fmax(shortfall,
				   fmin(open_share(b, ns), open_share(a, ns) + shortfall));

	/* The module knows where a long sleep is being spent. */
	if (b->open_ns == NS_UNKNOWN && b->state != STATE_UNKNOWN && b->state != STATE_RUNNING)
		allowed = BIT(b->state);
	residency->unbooked_states = allowed;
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

static bool stayed_online(const struct machine *before, const struct machine *after, int cpu)
{
	return cpuset_has(&before->online, cpu) && cpuset_has(&after->online, cpu) &&
	       before->cpus[cpu].plug_id == after->cpus[cpu].plug_id;
}

bool residency_between(struct residency *residency, const struct sample *before,
		       const struct sample *after, int cpu, unsigned int allowed)
{
	const struct machine *machine = &after->machine;
	const struct cpu_sample *a, *b;
	bool same_states;

	*residency = (struct residency){ .partner = -1 };
	if (!stayed_online(&before->machine, machine, cpu) || after->time_ns <= before->time_ns)
		return false;
	a = &before->cpus[cpu];
	b = &after->cpus[cpu];
	if (!a->watched || !b->watched || !a->has_ticks || !b->has_ticks)
		return false;

	same_states = machine_same_states(&before->machine, machine) &&
		      before->machine.cpus[cpu].has_cpuidle == machine->cpus[cpu].has_cpuidle;
	if (same_states && a->traced && b->traced) {
		from_tracer(residency, before, after, cpu);
		return true;
	}

	residency->idle = share_clamp(rise(a->idle_ticks, b->idle_ticks) / USER_HZ * NSEC_PER_SEC /
				      rise(before->time_ns, after->time_ns));
	if (same_states && machine->cpus[cpu].has_cpuidle && !after->sources[SOURCE_BPF].on)
		from_cpuidle(residency, before, after, cpu, allowed);
	else
		from_ticks(residency, a, b, machine_states(machine, cpu));
	return true;
}

static double most_in(const struct residency *residency, unsigned int states)
{
	return fmin(residency->idle,
		    sum(residency->booked, states) +
			    (residency->unbooked_states & states ? residency->unbooked : 0));
}

struct span residency_in(const struct residency *residency, unsigned int states)
{
	double most = most_in(residency, states);

	if (residency->traced)
		return span_exactly(most);
	return (struct span){ fmin(residency->idle - most_in(residency, ~states), most), most };
}

double residency_partner_ran(const struct residency *residency, unsigned int states)
{
	return sum(residency->partner_ran, states);
}
