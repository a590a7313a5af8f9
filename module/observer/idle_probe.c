// SPDX-License-Identifier: GPL-2.0-only
/*
 * The idle probe. It runs twice for every sleep of every CPU, so it takes no lock, reads no
 * clock and writes only to its own CPU's memory.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/smp.h>
#include <trace/events/power.h>

#include "default_idle.h"
#include "idle_probe.h"
#include "mode.h"
#include "msr_reading.h"

#define GET_ATTEMPTS 4

static DEFINE_PER_CPU(struct idle_record, idle_records) = { .state = RUNNING };

/* Each entry is judged as it is made, so the counts outlive any change in what clears IBRS. */
static __always_inline void count_entry(unsigned int state, enum ibrs_effect effect)
{
	__this_cpu_inc(idle_records.entries);
	/* Pairs with idle_record_get(): entries is the sequence count for the rest. */
	smp_wmb();
	if (effect == KEEPS_IBRS) {
		u64 spec_ctrl = __this_cpu_read(x86_spec_ctrl_current) ^ reading_drifted_bits();

		__this_cpu_add(idle_records.entries_ibrs, spec_ctrl & SPEC_CTRL_IBRS);
	} else if (effect == MAY_CLEAR_IBRS) {
		__this_cpu_or(idle_records.unknown_states, BIT(state));
	}
	__this_cpu_write(idle_records.effect, effect);
	/* Pairs with idle_record_get(): a reader that sees state also sees effect and enter. */
	smp_wmb();
	__this_cpu_write(idle_records.state, state);
}

static __always_inline void change_driver(const struct cpuidle_driver *drv)
{
	unsigned int i;

	for (i = 0; i < CPUIDLE_STATE_MAX; i++)
		__this_cpu_write(idle_records.state_entries[i], 0);
	__this_cpu_write(idle_records.driver, drv);
}

/* This is kept out of its caller and makes no calls, so that neither saves many registers. */
static noinline notrace void enter_state(const struct cpuidle_driver *drv, unsigned int index)
{
	const struct cpuidle_state *state = &drv->states[index];
	idle_enter_t enter;

	if (unlikely(drv != __this_cpu_read(idle_records.driver)))
		change_driver(drv);
	__this_cpu_inc(idle_records.state_entries[index]);
	enter = state->enter;
	__this_cpu_write(idle_records.enter, enter);
	count_entry(index, idle_effect(raw_smp_processor_id(), index, state, enter));
}

static noinline notrace void enter_idle(unsigned int index)
{
	const struct cpuidle_driver *drv;

	if (unlikely(reading_due()))
		reading_take();

	if (index == 0 && in_idle_poll()) {
		count_entry(IN_DEFAULT_IDLE, KEEPS_IBRS);
		return;
	}
	drv = cpuidle_get_driver();
	if (!drv || index >= CPUIDLE_STATE_MAX || (index == 1 && in_default_idle()))
		count_entry(IN_DEFAULT_IDLE, default_effect());
	else
		enter_state(drv, index);
}

/* Interrupts are off on entry to idle. On exit they may be on, so that path is a single store. */
static notrace void idle_probe(void *unused, unsigned int index, unsigned int cpu)
{
	if (index == (unsigned int)PWR_EVENT_EXIT)
		this_cpu_write(idle_records.state, RUNNING);
	else
		enter_idle(index);
}

int __init idle_probe_attach(void)
{
	int err = register_trace_cpu_idle(idle_probe, NULL);

	if (err) {
		pr_err("cannot attach to the cpu_idle tracepoint: error %d\n", err);
		return err;
	}
	/* A CPU that is asleep already would pass for running until its next wake-up. */
	wake_up_all_idle_cpus();
	return 0;
}

void idle_probe_detach(void)
{
	unregister_trace_cpu_idle(idle_probe, NULL);
	tracepoint_synchronize_unregister();
}

/* Copies a CPU's record, and returns its cache as it was while the CPU was in copy->state. */
u64 idle_record_get(unsigned int cpu, struct idle_record *copy)
{
	const struct idle_record *idle = per_cpu_ptr(&idle_records, cpu);
	unsigned int i;
	u64 cached;

	copy->driver = READ_ONCE(idle->driver);
	for (i = 0; i < CPUIDLE_STATE_MAX; i++)
		copy->state_entries[i] = READ_ONCE(idle->state_entries[i]);
	copy->unknown_states = READ_ONCE(idle->unknown_states);
	copy->entries_ibrs = READ_ONCE(idle->entries_ibrs);

	for (i = 0; i < GET_ATTEMPTS; i++) {
		/* The barriers pair with count_entry(), and keep the cache inside the checks. */
		smp_rmb();
		copy->entries = READ_ONCE(idle->entries);
		smp_rmb(); /* as above */
		copy->state = READ_ONCE(idle->state);
		smp_rmb(); /* as above */
		copy->effect = READ_ONCE(idle->effect);
		copy->enter = READ_ONCE(idle->enter);
		cached = READ_ONCE(per_cpu(x86_spec_ctrl_current, cpu));
		smp_rmb(); /* as above */
		if (copy->state == READ_ONCE(idle->state) &&
		    copy->entries == READ_ONCE(idle->entries))
			return cached;
	}
	/* The CPU wakes more often than we can take a consistent copy. */
	copy->state = RUNNING;
	return cached;
}
