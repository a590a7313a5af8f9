// SPDX-License-Identifier: GPL-2.0-only
/* The account of the time between two samples, and that of a saved machine, which has none. */
#include <stdlib.h>

#include "account/account.h"
#include "account/epoch.h"
#include "account/evidence.h"
#include "account/guest_time.h"
#include "account/overlap.h"
#include "account/threads.h"
#include "lib/fail.h"

/* Below this share, the thread that was seen on a CPU was seen there by chance. */
#define BARELY_BUSY 0.01

/* Ticks tell only how the busy time divides, as they miss what happens between them. */
static struct span kernel_time(const struct interval *interval, int cpu, double busy_ns)
{
	const struct cpu_sample *a = &interval->before->cpus[cpu], *b = &interval->after->cpus[cpu];
	double kernel = greater(rise(a->kernel_ticks, b->kernel_ticks), 0);
	double user = greater(rise(a->user_ticks, b->user_ticks), 0);

	if (kernel + user > 0)
		return span_exactly(round(busy_ns * kernel / (kernel + user)));
	return (struct span){ 0, busy_ns };
}

static void add_measured(const struct interval *interval, int cpu,
			 const struct residency *residency)
{
	struct cpu_time *time = &interval->account->cpus[cpu];
	const unsigned int *where = residency->states_where;
	double busy_ns = interval->ns - residency->idle;

	time->measured_ns = interval->ns;
	time->untraced = !residency->traced;
	time->busy = span_exactly(busy_ns);
	time->kernel = kernel_time(interval, cpu, busy_ns);
	time->guest = guest_time_between(interval, cpu, busy_ns);
	time->held.min = residency_in(residency, where[YES]).min;
	time->held.max = residency_in(residency, where[YES] | where[UNKNOWN]).max;
	for_each_state(state, machine_states(&interval->after->machine, cpu) | BIT(STATE_DEFAULT)) {
		time->states[state].entries = residency->entries[state];
		time->states[state].ns = residency_in(residency, BIT(state));
	}

	time->thread_lead_ns = busy_ns;
	if (busy_ns < BARELY_BUSY * interval->ns)
		time->thread = (struct thread){};
	interval->epoch->cpus[cpu].held_ns = time->held.max;
	if (interval->polling & BIT(0))
		interval->epoch->cpus[cpu].polled_ns = time->states[0].ns.min;
}

static void add_unmeasured(const struct interval *interval, int cpu)
{
	const struct source_status *kvm = &interval->after->sources[SOURCE_KVM];
	struct cpu_time *time = &interval->account->cpus[cpu];
	struct span any = { 0, interval->ns };

	time->busy = any;
	time->kernel = any;
	time->held = any;
	time->guest.ns = any;
	time->guest.ibrs = kvm->on || *kvm->hint ? any : SPAN_NONE;
	for_each_entry(state, time->states) {
		state->entries = NAN;
		state->ns = any;
	}
}

static void add_offline(const struct interval *interval, int cpu)
{
	enum answer on = ibrs_while_offline(interval, cpu).on;

	interval->account->cpus[cpu].held = (struct span){ on == YES ? interval->ns : 0,
							   on == NO ? 0 : interval->ns };
}

static const struct reading *drift_in(const struct sample *sample, int cpu)
{
	const struct reading *reading = &sample->cpus[cpu].hardware;

	return cpuset_has(&sample->machine.online, cpu) && reading->taken && reading->drifted ?
		       reading :
		       NULL;
}

static void add_last_sample(const struct interval *interval, int cpu)
{
	const struct machine *machine = &interval->after->machine;
	const struct cpu_sample *last = &interval->after->cpus[cpu];
	const struct reading *drift = drift_in(interval->after, cpu) ?:
					      drift_in(interval->before, cpu);
	struct cpu_time *time = &interval->account->cpus[cpu];

	time->has_cache = last->has_cache;
	time->cache = last->cache;
	time->hardware = last->hardware;
	if (drift)
		time->drift = *drift;
	if (cpuset_has(&machine->online, cpu))
		time->thread = last->thread;
	else
		time->offline_ibrs = ibrs_offline_now(interval, cpu);
}

static void add_ibrs_by_state(const struct interval *interval, int cpu, struct residency *residency)
{
	struct state_time *states = interval->account->cpus[cpu].states;

	for_each_state(state, machine_states(&interval->after->machine, cpu) | BIT(STATE_DEFAULT)) {
		states[state].ibrs = ibrs_while_idle(interval, cpu, state);
		residency->states_where[states[state].ibrs.on] |= BIT(state);
	}
}

static void add_ticks(const struct interval *interval, int cpu)
{
	const struct cpu_sample *a = &interval->before->cpus[cpu], *b = &interval->after->cpus[cpu];
	struct cpu_time *time = &interval->account->cpus[cpu];

	if (a->has_run_delay && b->has_run_delay)
		time->run_delay_ns = growth(a->run_delay_ms, b->run_delay_ms) * NSEC_PER_MSEC;
	if (!a->has_ticks || !b->has_ticks)
		return;
	time->idle_ticks_ns = clamp_to(rise(a->idle_ticks, b->idle_ticks) * TICK_NS, interval->ns);
	time->steal_ns = clamp_to(rise(a->steal_ticks, b->steal_ticks) * TICK_NS, interval->ns);
}

/*
 * The vote is by the time beside IBRS, weighted by its share, so that a thread which had a little
 * of it all day does not outvote the victim of an incident.
 */
static void name_victim(const struct interval *interval, int cpu)
{
	struct cpu_time *time = &interval->account->cpus[cpu];
	double ns = (time->exposed.min + time->exposed.max) / 2 +
		    time->held_beside[ACTIVITY_KERNEL].min + time->held_beside[ACTIVITY_GUEST].min;

	if (!ns)
		return;
	time->victim = time->thread;
	time->victim_lead_ns = ns * ns / interval->ns;
}

static void add_cpus(const struct interval *interval)
{
	const struct machine *machine = &interval->after->machine;
	struct residency *residencies = must_calloc(machine->nr_cpus, sizeof(*residencies));

	for_each_cpu(cpu, &machine->present) {
		add_last_sample(interval, cpu);
		if (interval_is_steady(interval, cpu))
			add_ticks(interval, cpu);
		residency_between(&residencies[cpu], interval, cpu);
		if (cpuset_has(&machine->online, cpu))
			add_ibrs_by_state(interval, cpu, &residencies[cpu]);
		if (residencies[cpu].measured)
			add_measured(interval, cpu, &residencies[cpu]);
		else if (interval_stayed_offline(interval, cpu))
			add_offline(interval, cpu);
		else
			add_unmeasured(interval, cpu);
	}
	for_each_cpu(cpu, &machine->present) {
		if (interval_stayed_offline(interval, cpu))
			continue;
		overlap_add(interval, cpu, residencies);
		name_victim(interval, cpu);
	}
	free(residencies);
}

void account_between(struct account *account, const struct sample *before,
		     const struct sample *after)
{
	const struct machine *old = &before->machine, *machine = &after->machine;
	struct observations seen = observe(before, after), seen_before = observe(before, before);
	struct interval interval = { before, after,
				     greater(rise(before->time_ns, after->time_ns), 0),
				     .account = account };

	*account = (struct account){ .ns = interval.ns,
				     .wall_ns = after->wall_ns,
				     .has_legacy_ibrs = after->has_legacy_ibrs,
				     .cpus = must_calloc(machine->nr_cpus, sizeof(*account->cpus)),
				     .nr_cpus = machine->nr_cpus };
	memcpy(account->sources, after->sources, sizeof(account->sources));
	if (before->pressure_ms)
		account->pressure_ns =
			clamp_to(growth(before->pressure_ms, after->pressure_ms) * NSEC_PER_MSEC,
				 interval.ns);

	interval.epoch = epoch_start(account, machine, old, &seen);
	interval.epoch->ns = interval.ns;
	if (!same_description(&interval.epoch->machine, machine))
		epoch_start(account, machine, NULL, &seen);

	interval.same_states = machine_same_states(old, machine);
	interval.same_ibrs_off = ibrs_off_unchanged(&old->ibrs_off_module,
						    &machine->ibrs_off_module);
	for_each_state(state, (BIT(machine->nr_states) - 1) | BIT(STATE_DEFAULT))
		interval.polling |= idle_state_polls(machine, state) ? BIT(state) : 0;
	seen_before.entered_us = seen.entered_us;
	idle_model_init(&interval.first, old, kernel_family(old), &seen_before);
	interval.last = account_now(account)->idle;
	add_cpus(&interval);
	account->workload = threads_between(&interval);
	account->sleeps = before->sleeps ? sleeps_copy(after->sleeps) : NULL;
	idle_model_free(&interval.first);
}
