// SPDX-License-Identifier: GPL-2.0-only
#include "account/exposure.h"

#include "lib/text.h"
#include "model/spec_ctrl.h"

static int threads_known(const struct machine *machine, int cpu)
{
	int count = 1;

	for_each_sibling(sibling, machine, cpu)
		count++;
	return count;
}

/*
 * A processor with legacy IBRS has as many threads on every core. So where SMT exists, a core
 * that shows fewer has the rest among the offline CPUs, if there are enough of those to go round.
 */
void exposure_find_hidden_siblings(struct account *interval)
{
	const struct machine *machine = &interval->machine;
	struct cpuset short_of_threads = {};
	int threads = 2;
	bool sure;

	for_each_cpu(cpu, &machine->present) {
		interval->cpus[cpu].hidden_sibling = NO;
		threads = MAX(threads, threads_known(machine, cpu));
		if (!cpuset_has(&machine->online, cpu) && !machine->cpus[cpu].paired &&
		    machine->cpus[cpu].booted != NO)
			cpuset_add(&interval->unpaired, cpu);
	}
	if (cpuset_empty(&interval->unpaired) || text_after(machine->smt_control, "not"))
		return;

	for_each_cpu(cpu, &machine->online)
		if (threads_known(machine, cpu) < threads)
			cpuset_add(&short_of_threads, cpu);
	sure = (*machine->smt_control || machine->boot[BOOT_NOSMT].given ||
		machine_smt_active(machine)) &&
	       cpuset_count(&interval->unpaired) >= cpuset_count(&short_of_threads);
	for_each_cpu(cpu, &short_of_threads)
		interval->cpus[cpu].hidden_sibling = sure ? YES : UNKNOWN;
}

/* Unpaired CPUs are told apart only by the cache, which says the same of all that have run. */
static enum answer hidden_sibling_holds(const struct account *interval, int cpu)
{
	enum answer hidden = interval->cpus[cpu].hidden_sibling;
	enum answer first, last;

	if (hidden == NO)
		return NO;
	first = interval->cpus[MAX(cpuset_first(&interval->unpaired), 0)].offline_ibrs.on;
	last = interval->cpus[MAX(cpuset_last(&interval->unpaired), 0)].offline_ibrs.on;
	if (first == NO && last == NO)
		return NO;
	return hidden == YES && first == YES && last == YES ? YES : UNKNOWN;
}

enum answer exposure_offline_holders(const struct account *interval, int cpu,
				     struct cpuset *holders)
{
	const struct machine *machine = &interval->machine;
	enum answer held;

	if (machine->mode != MODE_IBRS)
		return NO;
	held = hidden_sibling_holds(interval, cpu);
	if (held != NO)
		cpuset_or(holders, &interval->unpaired);

	for_each_sibling(sibling, machine, cpu) {
		enum answer on = interval->cpus[sibling].offline_ibrs.on;

		if (cpuset_has(&machine->online, sibling) || on == NO)
			continue;
		cpuset_add(holders, sibling);
		if (held != YES)
			held = on;
	}
	return held;
}

enum answer exposure_drift(const struct account *interval, int cpu)
{
	const struct reading *reading = &interval->cpus[cpu].last.hardware;

	if (!cpuset_has(&interval->machine.online, cpu) || !reading->taken ||
	    !(reading->drifted & SPEC_CTRL_IBRS))
		return UNKNOWN;
	return answer(reading->value & SPEC_CTRL_IBRS);
}

static bool core_has_drifted_on(const struct account *interval, int cpu)
{
	for_each_sibling(sibling, &interval->machine, cpu)
		if (exposure_drift(interval, sibling) == YES)
			return true;
	return exposure_drift(interval, cpu) == YES;
}

/* /proc/stat rounds each reading down to a tick. */
static struct span blur(const struct account *interval, int cpu, struct span span)
{
	if (!interval->cpus[cpu].measured || interval->cpus[cpu].traced || !span.max)
		return span;
	return span_widen(span, 1 / (USER_HZ * interval->seconds));
}

static struct span running(const struct account *interval, int cpu)
{
	const struct cpu_interval *result = &interval->cpus[cpu];

	if (!result->measured)
		return SPAN_ANY;
	return span_widen(span_exactly(result->busy),
			  result->traced ? 0 : 1 / (USER_HZ * interval->seconds));
}

static void add_online_sibling(struct account *interval, int cpu, int sibling,
			       const struct residency *residency)
{
	const struct cpu_interval *other = &interval->cpus[sibling];
	struct cpu_interval *result = &interval->cpus[cpu];
	struct span busy = running(interval, cpu), other_busy = running(interval, sibling);
	struct span exposed = span_overlap(busy, blur(interval, sibling, other->held));
	struct span both = span_overlap(busy, other_busy), kernel;

	if (result->traced && residency->traced && residency->partner == cpu) {
		unsigned int on = interval_states_where(interval, sibling, YES);
		unsigned int unknown = interval_states_where(interval, sibling, UNKNOWN);

		exposed.min = fmin(residency_partner_ran(residency, on), busy.min);
		exposed.max = fmin(residency_partner_ran(residency, on | unknown), busy.max);
		both = span_exactly(
			share_clamp(result->busy - residency_partner_ran(residency, ALL_STATES)));
	}
	kernel = (struct span){ 0, both.max };
	if (!isnan(other->kernel)) {
		kernel.max = fmin(both.max, other->kernel);
		kernel.min = fmin(share_clamp(both.min - (other->busy - other->kernel)),
				  kernel.max);
	}

	result->exposed_idle = span_either(result->exposed_idle, exposed);
	result->beside_busy = span_either(result->beside_busy, both);
	result->beside_kernel = span_either(result->beside_kernel, kernel);
}

static void add_cpu(struct account *interval, int cpu, const struct residency *residencies)
{
	const struct machine *machine = &interval->machine;
	struct cpu_interval *result = &interval->cpus[cpu];
	enum answer hidden = hidden_sibling_holds(interval, cpu);
	struct span busy = running(interval, cpu);
	struct span offline = { hidden == YES, hidden != NO };

	for_each_sibling(sibling, machine, cpu) {
		if (cpuset_has(&machine->online, sibling))
			add_online_sibling(interval, cpu, sibling, &residencies[sibling]);
		else
			offline = span_either(offline, interval->cpus[sibling].held);
	}
	result->exposed = span_either(result->exposed_idle, span_overlap(busy, offline));
	result->exposed.max = fmin(result->exposed.max, busy.max);

	if (!mode_idles_in_legacy_ibrs(machine->mode)) {
		result->exposed = SPAN_NONE;
		result->exposed_idle = SPAN_NONE;
	}
	if (core_has_drifted_on(interval, cpu))
		result->exposed = busy;
}

void exposure_add(struct account *interval, const struct residency *residencies)
{
	for_each_cpu(cpu, &interval->machine.online)
		add_cpu(interval, cpu, residencies);
}
