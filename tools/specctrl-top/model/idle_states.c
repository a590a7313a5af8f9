// SPDX-License-Identifier: GPL-2.0-only
#include "model/idle_states.h"

#include "lib/text.h"

/* The server's C6 is this quick where the firmware keeps the package out of it. */
#define CORE_ONLY_C6_US 92

static const struct native_state server[] = {
	{ "POLL", 0, PATH_POLL_STATE },
	{ "C1", 2, PATH_IRQ_ENABLE },
	{ "C1E", 10, PATH_NATIVE },
	{ "C6", 133, PATH_FLAGGED },
	{},
};

static const struct native_state client[] = {
	{ "POLL", 0, PATH_POLL_STATE }, { "C1", 2, PATH_NATIVE },
	{ "C1E", 10, PATH_NATIVE },	{ "C3", 70, PATH_NATIVE },
	{ "C6", 85, PATH_FLAGGED },	{ "C7s", 124, PATH_FLAGGED },
	{ "C8", 200, PATH_FLAGGED },	{ "C9", 480, PATH_FLAGGED },
	{ "C10", 890, PATH_FLAGGED },	{},
};

/* Every other table begins so, and so do ACPI's. */
static const struct native_state shallow[] = {
	{ "POLL", 0, PATH_POLL_STATE },
	{ "C1", 2, PATH_NATIVE },
	{},
};

static const struct {
	long model;
	const struct native_state *states;
} skylakes[] = {
	{ MODEL_SKYLAKE_X, server },
	{ 0x4e, client }, /* Skylake mobile */
	{ 0x5e, client }, /* Skylake desktop */
	{ 0x8e, client }, /* Kaby and Coffee Lake mobile */
	{ 0x9e, client }, /* Kaby and Coffee Lake desktop */
};

/* Older kernels add the processor to the name: "C6-SKX". */
static bool is_named(const struct idle_state *state, const char *name)
{
	const char *rest = text_after(state->name, name);

	return rest && (!*rest || *rest == '-');
}

static const struct idle_state *find_state(const struct machine *machine, const char *name)
{
	for (int state = 0; state < machine->nr_states; state++)
		if (is_named(&machine->states[state], name))
			return &machine->states[state];
	return NULL;
}

const struct native_state *skylake_states(const struct machine *machine)
{
	if (machine->model < 0)
		return find_state(machine, "C3") ? client : server;
	for_each_entry(skylake, skylakes)
		if (skylake->model == machine->model)
			return skylake->states;
	return NULL;
}

static int index_of_c6(const struct native_state *table)
{
	int index = 0;

	while (table[index].path != PATH_FLAGGED)
		index++;
	return index;
}

/* With no model to go by, C6 tells: Haswell and Broadwell have a C3 and the server's latency. */
static bool is_surely_skylake(const struct machine *machine, const struct native_state *table)
{
	const struct idle_state *c6 = find_state(machine, "C6");

	return machine->model >= 0 ||
	       (c6 && (c6->latency_us == table[index_of_c6(table)].latency_us ||
		       (c6->latency_us == CORE_ONLY_C6_US && table == server)));
}

static unsigned int native_paths(const struct machine *machine, const struct idle_state *state)
{
	const struct native_state *table = skylake_states(machine), *entry = table;

	while (entry && entry->name && !is_named(state, entry->name))
		entry++;
	/* Like Skylake-SP, the later servers enter C1 with interrupts on. */
	if (!table && machine->has_eibrs == YES && is_named(state, "C1"))
		return BIT(PATH_NATIVE) | BIT(PATH_IRQ_ENABLE);
	if (!entry || !entry->name)
		return BIT(PATH_NATIVE);
	return BIT(entry->path) | (is_surely_skylake(machine, table) ? 0 : BIT(PATH_NATIVE));
}

bool idle_state_polls(const struct machine *machine, int state)
{
	if (state == STATE_DEFAULT)
		return text_is(machine->boot[BOOT_IDLE].word, "poll");
	return text_is(machine->states[state].name, "POLL");
}

unsigned int idle_state_paths(const struct machine *machine, int index)
{
	const struct idle_state *state = &machine->states[index];
	unsigned int acpi_path = state->mwait ? BIT(PATH_ACPI_MWAIT) : BIT(PATH_OTHER);

	if (idle_state_polls(machine, index))
		return index == STATE_DEFAULT ? BIT(PATH_IDLE_POLL) : BIT(PATH_POLL_STATE);
	if (index == STATE_DEFAULT)
		return state->mwait && machine->has_mwait != NO ? BIT(PATH_DEFAULT_MWAIT) :
								  BIT(PATH_DEFAULT_HLT);
	if (text_is(state->name, "?"))
		return NATIVE_PATHS | acpi_path;
	if (state->from_acpi)
		return acpi_path;
	if (machine_driver_is(machine, "intel_idle"))
		return native_paths(machine, state);
	if (*machine->driver || params_against_intel_idle(machine))
		return acpi_path;
	return native_paths(machine, state) | acpi_path;
}

unsigned int params_against_intel_idle(const struct machine *machine)
{
	const struct boot_param *boot = machine->boot;

	return (boot[BOOT_IDLE].given ? BIT(BOOT_IDLE) : 0) |
	       (boot[BOOT_CPUIDLE_OFF].number ? BIT(BOOT_CPUIDLE_OFF) : 0) |
	       (boot[BOOT_MAX_CSTATE].given && !boot[BOOT_MAX_CSTATE].number ?
			BIT(BOOT_MAX_CSTATE) :
			0);
}

static long max_cstate(const struct machine *machine)
{
	return machine->boot[BOOT_MAX_CSTATE].given ? machine->boot[BOOT_MAX_CSTATE].number :
						      STATE_DEFAULT - 1;
}

bool firmware_hides_c6(const struct machine *machine)
{
	const struct native_state *table = skylake_states(machine);

	return table && machine_driver_is(machine, "intel_idle") && machine->nr_states &&
	       !find_state(machine, "C6") && !find_state(machine, "?") &&
	       max_cstate(machine) >= index_of_c6(table);
}

static void copy_table(struct machine *machine, const struct native_state *table, bool without_c6)
{
	for (machine->nr_states = 0; table->name && !(without_c6 && table->path == PATH_FLAGGED);
	     table++) {
		struct idle_state *state = &machine->states[machine->nr_states++];

		*state = (struct idle_state){ .latency_us = table->latency_us,
					      .mwait = table->path != PATH_POLL_STATE };
		text_set(state->name, table->name);
	}
}

/* Another driver is running, though nothing that we know of keeps intel_idle from loading. */
static bool lacks_intel_idle(const struct machine *machine)
{
	return *machine->driver && !machine_driver_is(machine, "intel_idle") &&
	       !params_against_intel_idle(machine) && machine->has_mwait != NO;
}

void idle_states_register(struct machine *machine, const struct machine *now, bool firmware_fixed)
{
	unsigned int against = params_against_intel_idle(machine);
	const struct native_state *table = skylake_states(machine);

	/*
	 * Without MWAIT acpi_idle may still have states, but they hold IBRS as default idle does.
	 */
	if (against & ~BIT(BOOT_MAX_CSTATE) || machine->has_mwait == NO) {
		text_set(machine->driver, "none");
		machine->nr_states = 0;
	} else if (against || lacks_intel_idle(now)) {
		if (states_are_missing(machine))
			copy_table(machine, shallow, false);
	} else {
		/* Nothing better is known of another processor than the states that it has now. */
		if (table || !machine->nr_states || !machine_driver_is(now, "intel_idle"))
			copy_table(machine, table ?: shallow,
				   firmware_hides_c6(now) && !firmware_fixed);
		text_set(machine->driver, "intel_idle");
		machine->nr_states = (int)MIN(machine->nr_states - 1, max_cstate(machine)) + 1;
	}

	machine->states[STATE_DEFAULT].mwait = !machine->boot[BOOT_IDLE].given;
	for (int state = 0; state < machine->nr_states; state++)
		*machine->states[state].enter = '\0';
	for_each_cpu(cpu, &machine->present) {
		machine->cpus[cpu].has_cpuidle = machine->nr_states;
		machine->cpus[cpu].disabled |= machine->boot[BOOT_STATES_OFF].number & ALL_STATES;
	}
}
