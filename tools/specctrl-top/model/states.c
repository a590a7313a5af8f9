// SPDX-License-Identifier: GPL-2.0-only
#include "model/states.h"

#include "lib/text.h"

/* The server's C6 is this quick where the firmware keeps the package out of it. */
#define CORE_ONLY_C6_US 92

static const struct clearing_state server_c6 = { 3, 133 }, client_c6 = { 4, 85 };

static const struct {
	long model;
	const struct clearing_state *first;
} skylakes[] = {
	{ MODEL_SKYLAKE_X, &server_c6 },
	{ 0x4e, &client_c6 }, /* Skylake mobile */
	{ 0x5e, &client_c6 }, /* Skylake desktop */
	{ 0x8e, &client_c6 }, /* Kaby and Coffee Lake mobile */
	{ 0x9e, &client_c6 }, /* Kaby and Coffee Lake desktop */
};

static const char *const flagged_names[] = { "C6", "C7s", "C8", "C9", "C10" };

/* Older kernels add the processor to the name: "C6-SKX". */
static bool is_named(const struct idle_state *state, const char *name)
{
	const char *rest = text_after(state->name, name);

	return rest && (!*rest || *rest == '-');
}

static int find_state(const struct machine *machine, const char *name)
{
	for (int state = 0; state < machine->nr_states; state++)
		if (is_named(&machine->states[state], name))
			return state;
	return -1;
}

const struct clearing_state *first_clearing_state(const struct machine *machine)
{
	if (machine->model < 0)
		return find_state(machine, "C3") < 0 ? &server_c6 : &client_c6;
	for_each_entry(skylake, skylakes)
		if (skylake->model == machine->model)
			return skylake->first;
	return NULL;
}

/* With no model to go by, C6 tells: Haswell and Broadwell have a C3 and the server's latency. */
static enum answer is_skylake(const struct machine *machine)
{
	const struct clearing_state *first = first_clearing_state(machine);
	int c6 = find_state(machine, "C6");

	if (machine->model >= 0)
		return answer(first);
	if (c6 >= 0 && machine->states[c6].latency_us == first->latency_us)
		return YES;
	if (c6 >= 0 && machine->states[c6].latency_us == CORE_ONLY_C6_US && first == &server_c6)
		return YES;
	return UNKNOWN;
}

enum answer state_is_flagged(const struct machine *machine, int state)
{
	if (text_is(machine->states[state].name, "?") || (state && !*machine->driver))
		return UNKNOWN;
	for_each_entry(name, flagged_names)
		if (state_is_native(machine, state) && is_named(&machine->states[state], *name))
			return is_skylake(machine);
	return NO;
}

bool state_is_native(const struct machine *machine, int state)
{
	return machine_driver_is(machine, "intel_idle") && state > 0 &&
	       state < machine->nr_states && !strstr(machine->states[state].name, "_ACPI");
}

bool state_may_be_patched(const struct machine *machine, int state)
{
	if (!machine->kernel.patch || !machine->states[state].mwait)
		return false;
	if (machine->kernel.patch == PATCH_UEK)
		return true;

	/* RHEL clears only with interrupts off, which they are not in these two. */
	if (state == STATE_DEFAULT)
		return false;
	return first_clearing_state(machine) != &server_c6 || !state_is_native(machine, state) ||
	       !is_named(&machine->states[state], "C1");
}

struct latency_bounds dma_latency_bounds(const struct machine *machine, long entered_us)
{
	const struct dma_latency *dma = &machine->dma;

	if (dma->limit_us != LATENCY_UNKNOWN)
		return (struct latency_bounds){ dma->limit_us, dma->limit_us };
	if (!machine->live ||
	    (dma->tuned_limit_us != LATENCY_ANY && dma->tuned_limit_us >= entered_us))
		return (struct latency_bounds){ dma->tuned_limit_us, dma->tuned_limit_us };
	return (struct latency_bounds){ entered_us, LATENCY_ANY };
}

struct allowed states_allowed(const struct machine *machine, int cpu, struct latency_bounds dma)
{
	const struct cpu *limits = &machine->cpus[cpu];
	unsigned int enabled = machine_states(machine, cpu) & ~limits->disabled;
	long resume = limits->resume_latency_us;
	long least = MIN(dma.least_us, resume == LATENCY_UNKNOWN ? 0 : resume);
	long most = MIN(dma.most_us, resume == LATENCY_UNKNOWN ? LATENCY_ANY : resume);
	/* A CPU has to idle somewhere: the governors fall back on its first enabled state. */
	unsigned int fallback = enabled ? enabled & -enabled : BIT(0);
	struct allowed allowed = { fallback, fallback };

	for_each_state(state, enabled) {
		long latency = machine->states[state].latency_us;

		if (latency <= most)
			allowed.possibly |= BIT(state);
		if (latency == LATENCY_UNKNOWN ? least == LATENCY_ANY : latency <= least)
			allowed.surely |= BIT(state);
	}
	allowed.surely &= ~limits->unreadable;
	return allowed;
}
