// SPDX-License-Identifier: GPL-2.0-only
#include "model/obstacles.h"

unsigned int params_against_state(const struct machine *machine, int target)
{
	const struct boot_param *max_cstate = &machine->boot[BOOT_MAX_CSTATE];

	return params_against_intel_idle(machine) |
	       (max_cstate->given && max_cstate->number < target ? BIT(BOOT_MAX_CSTATE) : 0);
}

static void find_target(struct obstacles *obstacles, const struct idle_model *model, int cpu,
			unsigned int clearing)
{
	const struct native_state *table = skylake_states(model->machine);

	if (clearing) {
		obstacles->target = idle_target_state(model, cpu, clearing);
		obstacles->target_name = model->machine->states[obstacles->target].name;
		obstacles->target_latency_us = model->machine->states[obstacles->target].latency_us;
		return;
	}
	for (int state = 0; table && table[state].name; state++) {
		if (!(model->family->clears & BIT(table[state].path)))
			continue;
		obstacles->target = state;
		obstacles->target_name = table[state].name;
		obstacles->target_latency_us = table[state].latency_us;
		return;
	}
}

static unsigned int why_target_is_missing(const struct machine *machine,
					  const struct obstacles *obstacles)
{
	unsigned int params = params_against_state(machine, obstacles->target), causes = 0;
	bool intel_idle = machine_driver_is(machine, "intel_idle");
	bool polls = idle_state_polls(machine, STATE_DEFAULT);

	if (polls)
		causes |= BIT(CAUSE_IDLE_POLL);
	if (params & BIT(BOOT_MAX_CSTATE) ||
	    (machine->boot[BOOT_PROCESSOR_MAX_CSTATE].given && !intel_idle))
		causes |= BIT(CAUSE_MAX_CSTATE);
	if (!intel_idle && (!polls || params & BIT(BOOT_CPUIDLE_OFF)))
		causes |= BIT(CAUSE_NO_DRIVER);
	if (machine->guest != YES &&
	    ((obstacles->target_name && firmware_hides_c6(machine)) || machine->has_mwait == NO))
		causes |= BIT(CAUSE_FIRMWARE);
	return obstacles->target_name && causes ? causes : causes | BIT(CAUSE_NO_CLEARING_STATE);
}

/* Limits count even behind another cause, or they would come to light one reboot at a time. */
static void add_limits(struct obstacles *obstacles, const struct idle_model *model, int cpu,
		       bool target_exists)
{
	const struct machine *machine = model->machine;
	const struct cpu *limits = &machine->cpus[cpu];
	bool states_off = machine->boot[BOOT_STATES_OFF].number & BIT(obstacles->target);

	obstacles->disabled = target_exists && limits->disabled & BIT(obstacles->target);
	if (target_exists ? obstacles->disabled : states_off)
		obstacles->causes |= BIT(CAUSE_STATE_DISABLED);
	if (obstacles->disabled && machine->states[obstacles->target].off_by_default && !states_off)
		obstacles->causes |= BIT(CAUSE_FIRMWARE);
	if (model->dma_most_us < obstacles->target_latency_us)
		obstacles->causes |= BIT(CAUSE_DMA_LATENCY);
	if (limits->resume_latency_us != LATENCY_UNKNOWN &&
	    limits->resume_latency_us < obstacles->target_latency_us) {
		obstacles->causes |= BIT(CAUSE_RESUME_LATENCY);
		obstacles->resume_latency_us = limits->resume_latency_us;
	}
}

struct obstacles obstacles_of(const struct idle_model *model, int cpu)
{
	unsigned int clearing = idle_states_where(model, cpu, NO);
	struct allowed allowed = idle_allowed(model, cpu);
	struct obstacles obstacles = {
		.can_clear = idle_can_clear(model, cpu),
		.holding = idle_states_where(model, cpu, YES) & allowed.possibly,
		.resume_latency_us = LATENCY_ANY,
	};

	find_target(&obstacles, model, cpu, clearing);
	if (obstacles.can_clear == YES)
		return obstacles;
	if (!clearing)
		obstacles.causes = why_target_is_missing(model->machine, &obstacles);
	if (obstacles.target_name)
		add_limits(&obstacles, model, cpu, clearing);
	return obstacles;
}

bool obstacles_equal(const struct obstacles *a, const struct obstacles *b)
{
	return a->can_clear == b->can_clear && a->causes == b->causes && a->target == b->target &&
	       a->holding == b->holding && a->resume_latency_us == b->resume_latency_us;
}
