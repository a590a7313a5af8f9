// SPDX-License-Identifier: GPL-2.0-only
/* Reads the idle driver and its states, and each CPU's limits on them. */
#include <errno.h>
#include <stdio.h>

#include "lib/text.h"
#include "probe/read.h"

#define STATE_FOLDER CPU_DIR "/cpu%d/cpuidle/state%d"
#define STATE_FILE   STATE_FOLDER "/%s"

static bool read_state(struct machine *machine, struct root *root, int cpu, int index)
{
	struct idle_state *state = &machine->states[index];
	char folder[64];
	const char *text;

	snprintf(folder, sizeof(folder), STATE_FOLDER, cpu, index);
	if (!root_list(root, folder, NULL, NULL) &&
	    /* An unreadable folder counts as one state, of which nothing is known. */
	    (!root_was_unreadable() || (index && text_is(state[-1].name, "?"))))
		return false;
	text = root_read(root, STATE_FILE, cpu, index, "name");
	if (!text)
		note_gap(machine, root, NULL);
	text_set(state->name, text ?: "?");

	state->latency_us = LATENCY_UNKNOWN;
	state->residency_us = LATENCY_UNKNOWN;
	text = root_read(root, STATE_FILE, cpu, index, "latency");
	if (!text_to_long(text, 10, &state->latency_us))
		note_gap(machine, root, text);
	text_to_long(root_read(root, STATE_FILE, cpu, index, "residency"), 10,
		     &state->residency_us);

	text = root_read(root, STATE_FILE, cpu, index, "default_status");
	state->off_by_default = text && text_is(text, "disabled");

	text = root_read(root, STATE_FILE, cpu, index, "desc") ?: "";
	state->from_acpi = state_name_is_acpi(state->name) || text_after(text, "ACPI");
	/*
	 * The firmware describes acpi_idle's _LPI states in words of its own, which prove nothing.
	 */
	state->mwait = (strstr(text, "MWAIT") && !text_after(state->name, "LPI-")) ||
		       (index && machine_driver_is(machine, "intel_idle"));
	if (!*machine->driver && text_after(text, "MWAIT"))
		text_set(machine->driver, "intel_idle");
	if (!*machine->driver && text_after(text, "ACPI"))
		text_set(machine->driver, "acpi_idle");
	return true;
}

static void sum_since_boot(struct machine *machine, struct root *root)
{
	for_each_cpu(cpu, &machine->online) {
		for (int index = 0; index < machine->nr_states; index++) {
			struct idle_state *state = &machine->states[index];
			uint64_t time_us = 0;

			text_to_u64(root_read(root, STATE_FILE, cpu, index, "time"), 10, &time_us);
			state->time_us += time_us;
		}
	}
}

/* x86 has one driver for all CPUs, so any CPU's table is the table. */
void read_idle_states(struct machine *machine, struct root *root)
{
	const struct boot_param *idle = &machine->boot[BOOT_IDLE];
	struct idle_state *outside = &machine->states[STATE_DEFAULT];

	text_set(machine->governor, root_read(root, CPU_DIR "/cpuidle/current_governor_ro"));
	text_set(machine->driver, root_read(root, CPU_DIR "/cpuidle/current_driver"));
	/* cpuidle.off=1 leaves no folder at all. */
	if (!*machine->driver &&
	    ((machine->live && !root_was_unreadable()) || machine->boot[BOOT_CPUIDLE_OFF].number))
		text_set(machine->driver, "none");

	text_set(outside->name, text_is(idle->word, "poll") ? "poll" :
				idle->given		    ? "halt" :
							      "default");
	outside->mwait = !idle->given;
	if (machine_driver_is(machine, "none"))
		return;

	for_each_cpu(cpu, &machine->online) {
		if (machine->nr_states) {
			machine->cpus[cpu].has_cpuidle = root_read(root, STATE_FILE, cpu, 0,
								   "name") ||
							 root_was_unreadable();
			continue;
		}
		while (machine->nr_states < STATE_DEFAULT &&
		       read_state(machine, root, cpu, machine->nr_states))
			machine->nr_states++;
		machine->cpus[cpu].has_cpuidle = machine->nr_states;
	}

	/* A saved tree that lacks some CPUs' folders says nothing about those CPUs. */
	if (!machine->live && machine->nr_states)
		for_each_cpu(cpu, &machine->online)
			machine->cpus[cpu].has_cpuidle = true;
	if (!machine->live)
		sum_since_boot(machine, root);
	if (!*machine->driver)
		note_gap(machine, root, root_read(root, CPU_DIR "/cpuidle/current_driver"));
	if (!machine->nr_states && !machine->live)
		note_gap(machine, root,
			 root_read(root, STATE_FILE, MAX(cpuset_first(&machine->online), 0), 0,
				   "name"));
}

static long read_resume_latency(struct machine *machine, struct root *root, int cpu)
{
	const char *text = root_read(root, CPU_DIR "/cpu%d/power/pm_qos_resume_latency_us", cpu);
	long limit = 0;

	if (!text && machine->cpus[cpu].unsaved)
		return LATENCY_UNKNOWN;
	/* The file has it the other way round: "n/a" allows no latency, and 0 allows any. */
	if (text && text_is(text, "n/a"))
		return 0;
	if (text ? !text_to_long(text, 10, &limit) : errno != ENOENT) {
		note_gap(machine, root, text);
		return LATENCY_UNKNOWN;
	}
	return limit ?: LATENCY_ANY;
}

static void read_disabled(struct machine *machine, struct root *root, int cpu)
{
	struct cpu *limits = &machine->cpus[cpu];

	limits->disabled = 0;
	limits->unreadable = 0;
	for (int state = 0; state < machine->nr_states && limits->has_cpuidle; state++) {
		const char *text = root_read(root, STATE_FILE, cpu, state, "disable");
		enum answer disabled = text_to_answer(text);

		if (disabled == UNKNOWN && machine->boot[BOOT_STATES_OFF].number & BIT(state))
			disabled = YES;
		if (disabled == YES)
			limits->disabled |= BIT(state);
		if (disabled == UNKNOWN) {
			limits->unreadable |= BIT(state);
			if (!limits->unsaved)
				note_gap(machine, root, text);
		}
	}
}

void read_cpu_limits(struct machine *machine, struct root *root)
{
	for_each_cpu(cpu, &machine->online) {
		machine->cpus[cpu].resume_latency_us = read_resume_latency(machine, root, cpu);
		read_disabled(machine, root, cpu);
	}
}
