/* SPDX-License-Identifier: GPL-2.0-only */
/* What Linux does in each idle state of each processor, and which states a CPU may enter. */
#ifndef MODEL_STATES_H
#define MODEL_STATES_H

#include "model/machine.h"

/* The first state that intel_idle, left alone, would clear IBRS in. */
struct clearing_state {
	int index;
	long latency_us;
};

/* Returns NULL for a processor that has none. One of unknown model is taken for a Skylake. */
const struct clearing_state *first_clearing_state(const struct machine *machine);

/* Whether intel_idle's own table flags the state for clearing IBRS. */
enum answer state_is_flagged(const struct machine *machine, int state);

/* Whether intel_idle.ibrs_off=1 covers the state. */
bool state_is_native(const struct machine *machine, int state);

/* Whether the kernel's vendor may clear IBRS in the state, where upstream does not. */
bool state_may_be_patched(const struct machine *machine, int state);

/* A saved tree may have left the table of states out. */
static inline bool states_are_missing(const struct machine *machine)
{
	return !machine->live && !machine->nr_states && !machine_driver_is(machine, "none");
}

/* The machine-wide limit on wake-up latency lies between these. */
struct latency_bounds {
	long least_us, most_us;
};

/* @entered_us is the longest latency of any state that was seen to be entered. */
struct latency_bounds dma_latency_bounds(const struct machine *machine, long entered_us);

/* Masks of the states that a CPU surely may enter, and that it possibly may. */
struct allowed {
	unsigned int surely, possibly;
};

struct allowed states_allowed(const struct machine *machine, int cpu, struct latency_bounds dma);

static inline int deepest_state(unsigned int mask)
{
	return 31 - __builtin_clz(mask);
}

#endif
