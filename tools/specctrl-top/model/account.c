// SPDX-License-Identifier: GPL-2.0-only
#include "model/account.h"

#include <stdlib.h>

#include "model/spec_ctrl.h"

/* How far apart bounds may lie, as a share of the account, and still be shown as one figure. */
#define TRACED_WIDTH  0.005
#define COUNTED_WIDTH 0.05

void epoch_free(struct epoch *epoch)
{
	free(epoch->rows);
	free(epoch->cpus);
	idle_model_free(&epoch->idle);
	machine_free(&epoch->machine);
	free(epoch);
}

void account_free(struct account *account)
{
	for (size_t i = 0; i < account->nr_epochs; i++)
		epoch_free(account->epochs[i]);
	free(account->epochs);
	free(account->cpus);
	workload_free(account->workload);
	sleeps_free(account->sleeps);
	*account = (struct account){};
}

/* Unpaired CPUs are told apart only by the kernel's value, which is the same for all that ran. */
static enum answer hidden_sibling_holds(const struct account *account, int cpu)
{
	const struct idle_model *idle = &account_now(account)->idle;
	enum answer first, last;

	if (!cpuset_has(&idle->short_of_threads, cpu))
		return NO;
	first = account->cpus[cpuset_first(&idle->unpaired)].offline_ibrs.on;
	last = account->cpus[cpuset_last(&idle->unpaired)].offline_ibrs.on;
	if (first == NO && last == NO)
		return NO;
	return first == YES && last == YES ? idle->hidden_siblings : UNKNOWN;
}

enum answer account_offline_ibrs_siblings(const struct account *account, int cpu,
					  struct cpuset *siblings)
{
	const struct epoch *now = account_now(account);
	enum answer slows = kernel_ibrs_slows(&now->machine);
	enum answer held = slows == NO ? NO : hidden_sibling_holds(account, cpu);

	if (held != NO && siblings)
		cpuset_or(siblings, &now->idle.unpaired);
	for_each_sibling(sibling, &now->machine, cpu) {
		enum answer on = account->cpus[sibling].offline_ibrs.on;

		if (cpuset_has(&now->machine.online, sibling) || on == NO || slows == NO)
			continue;
		if (siblings)
			cpuset_add(siblings, sibling);
		held = held == YES ? YES : on;
	}
	return held == YES ? slows : held;
}

unsigned int account_states_where(const struct account *account, int cpu, enum answer ibrs_on)
{
	unsigned int states = 0;

	for_each_state(state,
		       machine_states(&account_now(account)->machine, cpu) | BIT(STATE_DEFAULT))
		if (account->cpus[cpu].states[state].ibrs.on == ibrs_on)
			states |= BIT(state);
	return states;
}

enum evidence account_evidence(const struct account *account, int cpu)
{
	const struct machine *machine = &account_now(account)->machine;
	const struct cpu_time *time = &account->cpus[cpu];
	enum evidence weakest = EVIDENCE_HARDWARE;
	unsigned int states = 0;

	if (!cpuset_has(&machine->online, cpu))
		return time->offline_ibrs.evidence;
	for_each_state(state, ALL_STATES)
		if (time->measured_ns && time->states[state].ns.max > TRACED_WIDTH * account->ns)
			states |= BIT(state);
	for_each_state(state, states ?: machine_states(machine, cpu))
		weakest = MIN(weakest, time->states[state].ibrs.evidence);
	return weakest;
}

static bool is_narrow(const struct account *account, int cpu, struct span ns, double width)
{
	return account->cpus[cpu].measured_ns && ns.max - ns.min <= width * account->ns;
}

double account_share(const struct account *account, int cpu, struct span ns)
{
	return is_narrow(account, cpu, ns, COUNTED_WIDTH) ? ns.min / account->ns : NAN;
}

double account_idle_share(const struct account *account, int cpu, struct span ns)
{
	const struct cpu_time *time = &account->cpus[cpu];

	if (!is_narrow(account, cpu, ns, time->untraced ? COUNTED_WIDTH : TRACED_WIDTH))
		return NAN;
	/* What little is in doubt goes to whatever took most of the idle time. */
	return (ns.min + ns.max > account->ns - time->busy.min ? ns.max : ns.min) / account->ns;
}

double account_overlap_share(const struct account *account, int cpu, struct span ns)
{
	if (!is_narrow(account, cpu, ns, account->cpus[cpu].untraced ? 0 : TRACED_WIDTH))
		return NAN;
	return (ns.min + ns.max) / 2 / account->ns;
}

double account_entries(const struct account *account, int cpu)
{
	double entries = 0;

	for_each_entry(state, account->cpus[cpu].states)
		entries += state->entries;
	return entries;
}

enum answer reading_ibrs_drift(const struct reading *reading)
{
	if (!reading->taken || !(reading->drifted & SPEC_CTRL_IBRS))
		return UNKNOWN;
	return answer(reading->value & SPEC_CTRL_IBRS);
}

/* spectre_v2=ibrs can be forced on a processor with eIBRS, where no source shows that it harms. */
enum answer kernel_ibrs_slows(const struct machine *machine)
{
	if (!mode_idles_in_legacy_ibrs(machine->mode))
		return NO;
	return machine->has_eibrs == YES || machine->amd ? UNKNOWN : YES;
}

/* A guest writes the real register, so the processor decides this, whatever the host uses. */
bool guest_ibrs_slows(const struct account *account)
{
	enum mode mode = account_now(account)->machine.mode;

	return account->has_legacy_ibrs != NO && mode != MODE_EIBRS && mode != MODE_AUTOIBRS;
}
