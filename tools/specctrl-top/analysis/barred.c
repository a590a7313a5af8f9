// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/barred.h"

#include <stdio.h>

#include "analysis/causes.h"
#include "lib/text.h"

/* Returns whether there were any. */
static bool name_states(struct barred *barred, const struct machine *machine, unsigned int states)
{
	*barred->text = '\0';
	for_each_state(state, states)
		text_add(barred->text, ", ", "%s", machine->states[state].name);
	return states;
}

static unsigned int slower_than(const struct machine *machine, unsigned int states, long limit_us)
{
	unsigned int slower = 0;

	for_each_state(state, states)
		if (limit_us != LATENCY_UNKNOWN && machine->states[state].latency_us > limit_us)
			slower |= BIT(state);
	return slower;
}

/* The boot parameter, if any, that kept states from the driver or the driver from loading. */
static const char *left_out_by(const struct machine *machine)
{
	const struct boot_param *boot = machine->boot;

	if (boot[BOOT_CPUIDLE_OFF].number)
		return boot[BOOT_CPUIDLE_OFF].typed;
	if (machine_driver_is(machine, "none") && boot[BOOT_IDLE].given)
		return boot[BOOT_IDLE].typed;
	/* Each driver counts its states from 1, after POLL. */
	if (machine_driver_is(machine, "acpi_idle") && boot[BOOT_PROCESSOR_MAX_CSTATE].given &&
	    boot[BOOT_PROCESSOR_MAX_CSTATE].number < machine->nr_states)
		return boot[BOOT_PROCESSOR_MAX_CSTATE].typed;
	if (max_cstate_bars(machine) && !machine_driver_is(machine, "acpi_idle"))
		return boot[BOOT_MAX_CSTATE].typed;
	return machine_driver_is(machine, "none") ? "no idle driver" : NULL;
}

int barred_states(const struct interval *interval, int cpu, struct barred barred[MOST_BARRED])
{
	const struct machine *machine = &interval->machine;
	const struct cpu *limits = &machine->cpus[cpu];
	struct allowed allowed = states_allowed(machine, cpu, interval->dma);
	unsigned int states = machine_states(machine, cpu) & ~allowed.possibly;
	struct barred *next = barred;

	if (!cpuset_has(&machine->online, cpu))
		return 0;
	if (name_states(next, machine, states & limits->disabled))
		text_add(next++->text, ": ", "disabled in sysfs");
	if (name_states(next, machine, slower_than(machine, states, interval->dma.most_us)))
		text_add(next++->text, ": ", "over the %ld us limit of /dev/cpu_dma_latency",
			 interval->dma.most_us);
	if (name_states(next, machine, slower_than(machine, states, limits->resume_latency_us)))
		text_add(next++->text, ": ", "over this CPU's resume latency limit of %ld us",
			 limits->resume_latency_us);
	if (name_states(next, machine, allowed.possibly & ~allowed.surely))
		text_add(next++->text, ": ", "perhaps; not every limit could be read");
	if (left_out_by(machine))
		snprintf(next++->text, sizeof(next->text), "deeper states: %s",
			 left_out_by(machine));
	return (int)(next - barred);
}
