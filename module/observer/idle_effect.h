/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Applies the idle model to one CPU, cheaply enough for the idle probe. It adds what the model
 * cannot know: what ibrs_off.ko covers, and which states have been seen to clear IBRS.
 */
#ifndef SPECCTRL_IDLE_EFFECT_H
#define SPECCTRL_IDLE_EFFECT_H

#include "../idle_model.h"
#include "follow_ibrs_off.h"

/* Looking up a name is slow, so each state's function is identified once. */
struct known_states {
	idle_enter_t clearing[CPUIDLE_STATE_MAX]; /* by its name, or because it was seen to */
	idle_enter_t enter[CPUIDLE_STATE_MAX];
	enum enter_kind kind[CPUIDLE_STATE_MAX]; /* of that enter function */
};

extern struct known_states known_states;

void idle_effect_init(void);
void state_was_seen_to_clear(unsigned int index, idle_enter_t enter);
bool state_has_cleared(unsigned int index);

static __always_inline enum enter_kind known_kind(unsigned int index, idle_enter_t enter)
{
	if (enter == READ_ONCE(known_states.clearing[index]))
		return ENTER_MWAIT_NO_IBRS;
	/* Without a vendor's patch the other kinds have one effect, so the probe need not look. */
	if (VENDOR_IDLE != VENDOR_IDLE_NONE && enter == known_states.enter[index])
		return known_states.kind[index];
	return ENTER_UNKNOWN;
}

/* @enter is the caller's one read of state->enter. Preemption must be off. */
static __always_inline enum ibrs_effect idle_effect(unsigned int cpu, unsigned int index,
						    const struct cpuidle_state *state,
						    idle_enter_t enter)
{
	const struct cpumask *covered = ibrs_off_cpus(enter);

	if (!covered)
		return kernel_effect(known_kind(index, enter), state);
	/* ibrs_off.ko takes over no state that is known to clear, so other CPUs gain nothing. */
	return cpumask_test_cpu(cpu, covered) && sched_smt_active() ? CLEARS_IBRS :
								      default_effect();
}

#endif
