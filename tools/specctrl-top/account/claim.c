// SPDX-License-Identifier: GPL-2.0-only
#include "account/claim.h"

#include "lib/text.h"
#include "model/spec_ctrl.h"
#include "model/states.h"

#define NO_CLAIM ((struct claim){ UNKNOWN, EVIDENCE_ASSUMED })

void witness_init(struct witness *witness, const struct sample *sample)
{
	*witness = (struct witness){ .sample = sample,
				     .smt_active = machine_smt_active(&sample->machine) };

	for_each_cpu(cpu, &sample->machine.online) {
		bool covered = ibrs_off_covers(&sample->machine.ibrs_off_module, cpu);

		witness->seen_clear[covered] |= sample->cpus[cpu].seen_clear;
		witness->seen_set[covered] |= sample->cpus[cpu].seen_set;
	}
}

/* Outside legacy IBRS the kernel does not touch the bit on its way into idle. */
static struct claim claim_steady(const struct sample *sample, int cpu)
{
	const struct cpu_sample *counts = &sample->cpus[cpu];
	enum mode mode = sample->machine.mode;

	if (mode == MODE_UNKNOWN || mode == MODE_IBRS_ALWAYS)
		return NO_CLAIM;
	if (counts->hardware.taken && cpuset_has(&sample->machine.online, cpu))
		return (struct claim){ answer(counts->hardware.value & SPEC_CTRL_IBRS),
				       EVIDENCE_HARDWARE };
	if (counts->has_cache)
		return (struct claim){ answer(counts->cache & SPEC_CTRL_IBRS), EVIDENCE_OBSERVED };
	return (struct claim){ answer(mode == MODE_EIBRS), EVIDENCE_ASSUMED };
}

/* With no table of states, the boot parameters may still show that none of them clears IBRS. */
static bool boot_bars_clearing(const struct machine *machine)
{
	const struct clearing_state *first = first_clearing_state(machine);
	const struct boot_param *boot = machine->boot;
	long max_cstate = boot[BOOT_MAX_CSTATE].given ? boot[BOOT_MAX_CSTATE].number : LONG_MAX;

	if (boot[BOOT_IDLE].given || boot[BOOT_CPUIDLE_OFF].number)
		return true;
	if (machine->kernel.patch || machine->ibrs_off_module.enabled)
		return false;
	if (!max_cstate || machine_driver_is(machine, "acpi_idle"))
		return true;
	return machine->kernel.ibrs_off == NO && (!first || max_cstate < first->index ||
						  machine->dma.tuned_limit_us < first->latency_us);
}

static struct claim claim_from_code(const struct witness *witness, int cpu, int state)
{
	const struct machine *machine = &witness->sample->machine;
	const char *enter = machine->states[state].enter;
	bool named = *enter || (state == STATE_DEFAULT && witness->sample->cpus[cpu].traced);
	enum evidence evidence = named ? EVIDENCE_INFERRED : EVIDENCE_ASSUMED;
	enum answer clears = *enter ? answer(text_is(enter, "intel_idle_ibrs")) :
				      state_is_flagged(machine, state);

	if (states_are_missing(machine))
		return (struct claim){ boot_bars_clearing(machine) ? YES : UNKNOWN,
				       EVIDENCE_ASSUMED };
	if (!*enter && clears != YES && state_is_native(machine, state) &&
	    machine->kernel.ibrs_off != NO)
		clears = machine->kernel.ibrs_off;
	if (ibrs_off_covers(&machine->ibrs_off_module, cpu) &&
	    machine->ibrs_off_module.states & BIT(state))
		clears = YES;
	if (clears == NO && state_may_be_patched(machine, state))
		clears = UNKNOWN;

	if (clears == UNKNOWN)
		return NO_CLAIM;
	/* Nobody pays for clearing IBRS while no core has two threads online. */
	return (struct claim){ answer(clears == NO || !witness->smt_active), evidence };
}

struct claim claim_idle(const struct witness *witness, int cpu, int state)
{
	const struct machine *machine = &witness->sample->machine;
	bool covered = ibrs_off_covers(&machine->ibrs_off_module, cpu);
	struct claim claim;

	if (machine->mode != MODE_IBRS)
		return claim_steady(witness->sample, cpu);
	if (witness->seen_clear[covered] & BIT(state))
		return (struct claim){ NO, EVIDENCE_OBSERVED };

	/* A set cache means nothing before the ibrs_off series, which made it follow idle. */
	claim = claim_from_code(witness, cpu, state);
	if (claim.on != NO && witness->seen_set[covered] & BIT(state) &&
	    machine->kernel.has_ibrs_off == YES && machine->kernel.patch != PATCH_UEK)
		return (struct claim){ YES, EVIDENCE_OBSERVED };
	return claim;
}

struct claim claim_offline(const struct sample *sample, int cpu)
{
	const struct machine *machine = &sample->machine;
	const struct cpu_sample *counts = &sample->cpus[cpu];
	enum answer clears = machine->kernel.has_ibrs_off;

	if (machine->cpus[cpu].booted == NO)
		return (struct claim){ NO, EVIDENCE_INFERRED };
	if (machine->mode != MODE_IBRS)
		return claim_steady(sample, cpu);
	if (counts->has_cache)
		return (struct claim){ answer(counts->cache & SPEC_CTRL_IBRS), EVIDENCE_OBSERVED };

	/* Under maxcpus= it may never have run, and so never have set the bit. */
	if (clears == UNKNOWN ||
	    (clears == NO && machine->cpus[cpu].booted != YES && machine->boot[BOOT_MAXCPUS].given))
		return NO_CLAIM;
	return (struct claim){ answer(clears == NO), EVIDENCE_ASSUMED };
}

struct claim claim_both(struct claim a, struct claim b)
{
	return a.on == b.on ? (struct claim){ a.on, MIN(a.evidence, b.evidence) } : NO_CLAIM;
}

const char *evidence_name(enum evidence evidence)
{
	static const char *const names[] = { "assumed", "inferred", "observed", "hardware" };

	return names[evidence];
}
