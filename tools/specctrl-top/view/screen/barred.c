// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/barred.h"

/* The boot parameters, if any, that kept states from the driver or the driver from loading. */
static const char *left_out_by(const struct machine *machine)
{
	const struct boot_param *acpi = &machine->boot[BOOT_PROCESSOR_MAX_CSTATE];

	/* Each driver counts its states from 1, after POLL. */
	if (machine_driver_is(machine, "acpi_idle"))
		return acpi->given && acpi->number < machine->nr_states ? acpi->typed : NULL;
	if (firmware_hides_c6(machine))
		return "the firmware";
	return say_params(machine, params_against_state(machine, machine->nr_states)) ?:
		       machine_driver_is(machine, "none") ? "no idle driver" :
							    NULL;
}

int barred_states(const struct report *report, int cpu, const char *reasons[MAX_BARRED])
{
	const struct machine *machine = report->machine;
	struct allowed allowed = idle_allowed(report->idle, cpu);
	const struct {
		unsigned int states;
		const char *why;
	} bars[] = {
		{ allowed.disabled, "disabled in sysfs" },
		{ allowed.over_dma_latency,
		  say("over the %ld us limit of %s", report->idle->dma_most_us,
		      latency_device_path(machine->dma.device)) },
		{ allowed.over_resume_latency, say("over this CPU's resume latency limit of %ld us",
						   machine->cpus[cpu].resume_latency_us) },
		{ allowed.possibly & ~allowed.surely, "perhaps; not every limit could be read" },
	};
	int count = 0;

	if (!report_is_online(report, cpu))
		return 0;
	for_each_entry(bar, bars)
		if (bar->states)
			reasons[count++] = say("%s: %s", say_states(machine, bar->states),
					       bar->why);
	if (left_out_by(machine))
		reasons[count++] = say("deeper states: %s", left_out_by(machine));
	return count;
}
