// SPDX-License-Identifier: GPL-2.0-only
#include "account/account.h"

#include <stdlib.h>

#include "account/exposure.h"
#include "lib/fail.h"

/* How far apart bounds may lie and still be shown as one figure. */
#define TRACED_WIDTH  0.005
#define COUNTED_WIDTH 0.05

/* Below this, the thread that was seen on a CPU was seen there by chance. */
#define BARELY_BUSY 0.01

static void tighten_limits(struct machine *machine, const struct machine *earlier)
{
	if (earlier->dma.limit_us < machine->dma.limit_us &&
	    earlier->dma.limit_us != LATENCY_UNKNOWN)
		machine->dma = earlier->dma;
	if (!machine_same_states(earlier, machine))
		return;
	for_each_cpu(cpu, &machine->online) {
		struct cpu *limits = &machine->cpus[cpu];

		if (!cpuset_has(&earlier->online, cpu))
			continue;
		limits->disabled |= earlier->cpus[cpu].disabled;
		limits->resume_latency_us = MIN(limits->resume_latency_us,
						earlier->cpus[cpu].resume_latency_us);
	}
}

/* One entry proves nothing: taking a limit ends every sleep, and cpuidle counts it then. */
static long longest_latency_entered(const struct sample *before, const struct sample *after)
{
	const struct machine *machine = &after->machine;
	long longest = 0;

	for_each_cpu(cpu, &machine->online) {
		const struct cpu_sample *counts = &after->cpus[cpu];

		if (!cpuset_has(&before->machine.online, cpu) || !before->cpus[cpu].watched)
			continue;
		for (int state = 0; state < machine->nr_states; state++)
			if (counts->state == state ||
			    counts->states[state].entries >
				    before->cpus[cpu].states[state].entries + 1)
				longest = MAX(longest, machine->states[state].latency_us);
	}
	return longest;
}

static void start(struct account *interval, const struct sample *sample, long entered_us)
{
	*interval = (struct account){ .wall_ns = sample->wall_ns,
				      .dma = dma_latency_bounds(&sample->machine, entered_us) };
	memcpy(interval->sources, sample->sources, sizeof(interval->sources));
	machine_copy(&interval->machine, &sample->machine);
	interval->cpus = must_calloc(sample->machine.nr_cpus, sizeof(*interval->cpus));

	for_each_cpu(cpu, &sample->machine.present) {
		struct cpu_interval *result = &interval->cpus[cpu];

		*result = (struct cpu_interval){
			.busy = NAN, .kernel = NAN, .held = SPAN_ANY, .last = sample->cpus[cpu]
		};
		result->guest = GUEST_TIME_UNKNOWN;
		for_each_state(state, ALL_STATES)
			result->states[state] = (struct state_interval){ .entries = NAN,
									 .share = SPAN_ANY };
		if (!cpuset_has(&sample->machine.online, cpu))
			result->offline_ibrs = claim_offline(sample, cpu);
	}
}

/* The later sample has seen more, and speaks for the whole interval unless the code changed. */
static struct claim claim_between(const struct witness *before, const struct witness *after,
				  int cpu, int state)
{
	const struct machine *old = &before->sample->machine, *machine = &after->sample->machine;
	struct claim claim = claim_idle(after, cpu, state);

	if (machine->mode != MODE_IBRS || !cpuset_has(&old->online, cpu))
		return claim;
	if (!ibrs_off_unchanged(&old->ibrs_off_module, &machine->ibrs_off_module) &&
	    (old->ibrs_off_module.states | machine->ibrs_off_module.states) & BIT(state) &&
	    (cpuset_has(&old->ibrs_off_module.cpus, cpu) ||
	     cpuset_has(&machine->ibrs_off_module.cpus, cpu)))
		return (struct claim){ UNKNOWN };
	if (!machine_same_states(old, machine))
		return (struct claim){ UNKNOWN };
	if (before->smt_active != after->smt_active)
		return claim_both(claim_idle(before, cpu, state), claim);
	return claim;
}

static void add_claims(struct account *interval, const struct sample *before,
		       const struct sample *after)
{
	struct witness first, last;

	witness_init(&first, before);
	witness_init(&last, after);
	for_each_cpu(cpu, &after->machine.online)
		for_each_state(state, machine_states(&after->machine, cpu) | BIT(STATE_DEFAULT))
			interval->cpus[cpu].states[state].ibrs = claim_between(&first, &last, cpu,
									       state);
}

/* Ticks tell only how the busy time divides, as they miss what happens between them. */
static double kernel_share(const struct cpu_sample *before, const struct cpu_sample *after,
			   double busy)
{
	double kernel = fmax((double)after->kernel_ticks - (double)before->kernel_ticks, 0);
	double user = fmax((double)after->user_ticks - (double)before->user_ticks, 0);

	if (kernel + user > 0)
		return busy * kernel / (kernel + user);
	return busy <= COUNTED_WIDTH ? 0 : NAN;
}

static void add_residency(struct account *interval, int cpu, const struct residency *residency)
{
	struct cpu_interval *result = &interval->cpus[cpu];
	unsigned int on = interval_states_where(interval, cpu, YES);

	result->measured = true;
	result->traced = residency->traced;
	result->busy = 1 - residency->idle;
	if (result->busy < BARELY_BUSY)
		result->last.thread = (struct thread){};
	result->held.min = residency_in(residency, on).min;
	result->held.max =
		residency_in(residency, on | interval_states_where(interval, cpu, UNKNOWN)).max;
	for_each_state(state, ALL_STATES) {
		result->states[state].entries = residency->entries[state];
		result->states[state].share = residency_in(residency, BIT(state));
	}
}

static unsigned int possible_states(const struct sample *sample, int cpu, long entered_us)
{
	const struct machine *machine = &sample->machine;

	if (!cpuset_has(&machine->online, cpu))
		return 0;
	return states_allowed(machine, cpu, dma_latency_bounds(machine, entered_us)).possibly;
}

static void add_offline(struct account *interval, const struct machine *before)
{
	for_each_cpu(cpu, &interval->machine.present) {
		struct cpu_interval *result = &interval->cpus[cpu];

		if (cpuset_has(&interval->machine.online, cpu))
			continue;
		if (!cpuset_has(&before->online, cpu) && result->offline_ibrs.on != UNKNOWN)
			result->held = span_exactly(result->offline_ibrs.on == YES);
	}
}

void account_between(struct account *interval, const struct sample *before,
		     const struct sample *after)
{
	struct residency *residencies = must_calloc(after->machine.nr_cpus, sizeof(*residencies));
	long entered_us = longest_latency_entered(before, after);

	start(interval, after, entered_us);
	interval->seconds = (double)(after->time_ns - before->time_ns) / NSEC_PER_SEC;
	tighten_limits(&interval->machine, &before->machine);
	interval->dma = dma_latency_bounds(&interval->machine, entered_us);
	add_claims(interval, before, after);
	add_offline(interval, &before->machine);

	for_each_cpu(cpu, &after->machine.online) {
		unsigned int allowed = possible_states(before, cpu, entered_us) |
				       possible_states(after, cpu, entered_us);

		if (!residency_between(&residencies[cpu], before, after, cpu, allowed))
			continue;
		add_residency(interval, cpu, &residencies[cpu]);
		interval->cpus[cpu].kernel = kernel_share(&before->cpus[cpu], &after->cpus[cpu],
							  interval->cpus[cpu].busy);
	}
	exposure_find_hidden_siblings(interval);
	exposure_add(interval, residencies);
	guest_time_add(interval, before, after);
	free(residencies);
}

void account_of_saved(struct account *interval, const struct machine *machine)
{
	struct sample *sample = sample_new(machine);

	start(interval, sample, 0);
	add_claims(interval, sample, sample);
	exposure_find_hidden_siblings(interval);
	sample_free(sample);
}

void account_free(struct account *interval)
{
	machine_free(&interval->machine);
	free(interval->cpus);
	interval->cpus = NULL;
}

static void blend(double *later, double earlier, double weight)
{
	*later += (earlier - *later) * weight;
}

static void blend_spans(struct span *later, struct span earlier, double weight)
{
	blend(&later->min, earlier.min, weight);
	blend(&later->max, earlier.max, weight);
}

static void extend_cpu(struct cpu_interval *cpu, const struct cpu_interval *earlier, double weight,
		       bool same_states)
{
	cpu->measured &= earlier->measured;
	cpu->traced &= earlier->traced;
	blend(&cpu->busy, earlier->busy, weight);
	/* A last, short stretch may hold no tick. */
	if (isnan(cpu->kernel) && cpu->measured)
		cpu->kernel = earlier->kernel;
	blend(&cpu->kernel, earlier->kernel, weight);
	blend_spans(&cpu->held, earlier->held, weight);
	blend_spans(&cpu->exposed, earlier->exposed, weight);
	blend_spans(&cpu->exposed_idle, earlier->exposed_idle, weight);
	blend_spans(&cpu->beside_busy, earlier->beside_busy, weight);
	blend_spans(&cpu->beside_kernel, earlier->beside_kernel, weight);
	guest_time_merge_vcpus(&cpu->guest, &earlier->guest, weight);
	blend(&cpu->guest.share, earlier->guest.share, weight);
	blend_spans(&cpu->guest.ibrs, earlier->guest.ibrs, weight);
	blend_spans(&cpu->guest.beside, earlier->guest.beside, weight);

	for_each_state(state, ALL_STATES) {
		struct state_interval was = earlier->states[state], *result = &cpu->states[state];

		if (!same_states)
			was = (struct state_interval){ .entries = NAN, .share = SPAN_ANY };
		result->entries += was.entries;
		blend_spans(&result->share, was.share, weight);
		/* Evidence gathers with time, so the later claim stands unless they differ. */
		if (was.ibrs.on != result->ibrs.on && was.share.max > 0)
			result->ibrs = claim_both(was.ibrs, result->ibrs);
	}
	if (earlier->last.thread.tid && (!cpu->last.thread.tid || weight > 0.5))
		cpu->last.thread = earlier->last.thread;
}

void interval_extend_back(struct account *interval, const struct account *earlier)
{
	bool same_states = machine_same_states(&earlier->machine, &interval->machine);
	double weight;

	interval->seconds += earlier->seconds;
	weight = earlier->seconds / interval->seconds;
	tighten_limits(&interval->machine, &earlier->machine);
	interval->dma = dma_latency_bounds(&interval->machine,
					   MAX(interval->dma.least_us, earlier->dma.least_us));

	for_each_cpu(cpu, &interval->machine.present)
		if (cpuset_has(&earlier->machine.present, cpu))
			extend_cpu(&interval->cpus[cpu], &earlier->cpus[cpu], weight, same_states);
}

unsigned int interval_states_where(const struct account *interval, int cpu, enum answer ibrs_on)
{
	unsigned int states = 0;

	for_each_state(state, machine_states(&interval->machine, cpu) | BIT(STATE_DEFAULT))
		if (interval->cpus[cpu].states[state].ibrs.on == ibrs_on)
			states |= BIT(state);
	return states;
}

enum evidence interval_evidence(const struct account *interval, int cpu)
{
	const struct cpu_interval *result = &interval->cpus[cpu];
	unsigned int states = 0;
	enum evidence weakest = EVIDENCE_HARDWARE;

	if (!cpuset_has(&interval->machine.online, cpu))
		return result->offline_ibrs.evidence;
	for_each_state(state, ALL_STATES)
		if (result->measured && result->states[state].share.max > TRACED_WIDTH)
			states |= BIT(state);
	for_each_state(state, states ?: machine_states(&interval->machine, cpu))
		weakest = MIN(weakest, result->states[state].ibrs.evidence);
	return weakest;
}

double interval_exposed(const struct cpu_interval *cpu)
{
	struct span span = cpu->exposed;

	return span.max - span.min <= (cpu->traced ? TRACED_WIDTH : 0) ? (span.min + span.max) / 2 :
									 NAN;
}

double interval_share(const struct cpu_interval *cpu, struct span span)
{
	if (!cpu->measured || span.max - span.min > (cpu->traced ? TRACED_WIDTH : COUNTED_WIDTH))
		return NAN;
	/* What little is in doubt goes to whatever took most of the idle time. */
	return span.min + span.max > 1 - cpu->busy ? span.max : span.min;
}

double interval_entries(const struct cpu_interval *cpu)
{
	double entries = 0;

	for_each_state(state, ALL_STATES)
		entries += cpu->states[state].entries;
	return entries;
}
