// SPDX-License-Identifier: GPL-2.0-only
#include "advise/barred.h"

#include <stdarg.h>
#include <stdio.h>

#include "advise/causes.h"
#include "lib/text.h"

/* Returns how many reasons it has written: none, if there are no such @states. */
static __printf(4, 5) int give_reason(struct barred *barred, const struct machine *machine,
				      unsigned int states, const char *format, ...)
{
	char reason[96];
	va_list args;

	if (!states)
		return 0;
	va_start(args, format);
	vsnprintf(reason, sizeof(reason), format, args);
	va_end(args);

	*barred->text = '\0';
	for_each_state(state, states)
		text_add(barred->text, ", ", "%s", machine->states[state].name);
	text_add(barred->text, ": ", "%s", reason);
	return 1;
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

int barred_states(const struct account *interval, int cpu, struct barred barred[MOST_BARRED])
{
	const struct machine *machine = &interval->machine;
	const struct cpu *limits = &machine->cpus[cpu];
	struct allowed allowed = states_allowed(machine, cpu, interval->dma);
	unsigned int states = machine_states(machine, cpu) & ~allowed.possibly;
	struct barred *next = barred;

	if (!cpuset_has(&machine->online, cpu))
		return 0;
	next += give_reason(next, machine, states & limits->disabled, "disabled in sysfs");
	next += give_reason(next, machine, slower_than(machine, states, interval->dma.most_us),
			    "over the %ld us limit of /dev/cpu_dma_latency", interval->dma.most_us);
	next += give_reason(next, machine, slower_than(machine, states, limits->resume_latency_us),
			    "over this CPU's resume latency limit of %ld us",
			    limits->resume_latency_us);
	next += give_reason(next, machine, allowed.possibly & ~allowed.surely,
			    "perhaps; not every limit could be read");
	if (left_out_by(machine)) {
		snprintf(next->text, sizeof(next->text), "deeper states: %s", left_out_by(machine));
		next++;
	}
	return (int)(next - barred);
}
