/* SPDX-License-Identifier: GPL-2.0-only */
/* What a machine's idle states are, and which ones the kernel would register at its next boot. */
#ifndef MODEL_IDLE_STATES_H
#define MODEL_IDLE_STATES_H

#include "model/kernel_family.h"

/* A state in intel_idle's table for a processor. */
struct native_state {
	const char *name;
	long latency_us;
	enum idle_path path;
};

/*
 * Returns intel_idle's table, up to an entry with no name; or NULL unless the processor is of the
 * Skylake family. One of unknown model is taken for a Skylake.
 */
const struct native_state *skylake_states(const struct machine *machine);

/* Returns a mask of the paths that a state may be on, which has one bit if that is known. */
unsigned int idle_state_paths(const struct machine *machine, int index);

bool idle_state_polls(const struct machine *machine, int state);

/*
 * The state that the cpu_idle tracepoint means by @state. With no driver, its 0 and 1 are polling
 * and the default idle routine.
 */
static inline int idle_state_traced(const struct machine *machine, int cpu, int state)
{
	return machine->cpus[cpu].has_cpuidle && state < machine->nr_states ? state : STATE_DEFAULT;
}

/* The boot parameters that keep intel_idle from loading, as a mask. */
unsigned int params_against_intel_idle(const struct machine *machine);

/* Whether the firmware keeps C6 out of the table of a running intel_idle. */
bool firmware_hides_c6(const struct machine *machine);

/* A saved tree may have left the table of states out. */
static inline bool states_are_missing(const struct machine *machine)
{
	return !machine->live && !machine->nr_states && !machine_driver_is(machine, "none");
}

/*
 * Gives @machine the driver and the states that its boot parameters lead to, as far as we know.
 * @now is the same machine as it was last booted.
 */
void idle_states_register(struct machine *machine, const struct machine *now, bool firmware_fixed);

#endif
