// SPDX-License-Identifier: GPL-2.0-only
/*
 * The idle probe. It runs twice for every sleep of every CPU, so it takes no lock, reads no
 * clock and writes only to its own CPU's memory.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/smp.h>
#include <trace/events/power.h>

#include "default_idle.h"
#include "mode.h"
#include "reading.h"
#include "watch.h"

#define GET_ATTEMPTS 4

static DEFINE_PER_CPU(struct watch, watches) = { .place = RUNNING };

/* Each entry is judged as it is made, so the counts outlive any change in what clears IBRS. */
static __always_inline void count_entry(unsigned int place, enum effect effect)
{
	__this_cpu_inc(watches.entries);
	/* Pairs with watch_get(): entries is the sequence count for the rest. */
	smp_wmb();
	if (effect == KEEPS_IBRS) {
		u64 spec_ctrl = __this_cpu_read(x86_spec_ctrl_current) ^ reading_drifted_bits();

		__this_cpu_add(watches.entries_ibrs, spec_ctrl & SPEC_CTRL_IBRS);
	} else if (effect == MAY_CLEAR_IBRS) {
		__this_cpu_or(watches.unsure, BIT(place));
	}
	__this_cpu_write(watches.effect, effect);
	/* Pairs with watch_get(): place vouches for effect and enter. */
	smp_wmb();
	__this_cpu_write(watches.place, place);
}

static __always_inline void change_driver(const struct cpuidle_driver *drv)
{
	unsigned int i;

	for (i = 0; i < CPUIDLE_STATE_MAX; i++)
		__this_cpu_write(watches.state_entries[i], 0);
	__this_cpu_write(watches.driver, drv);
}

/* Apart from its caller, and with no calls, so that neither has many registers to save. */
static noinline notrace void enter_state(const struct cpuidle_driver *drv, unsigned int index)
{
	const struct cpuidle_state *state = &drv->states[index];
	const struct cpumask *covered;
	idle_enter_t enter;

	if (unlikely(drv != __this_cpu_read(watches.driver)))
		change_driver(drv);
	__this_cpu_inc(watches.state_entries[index]);
	enter = state->enter;
	__this_cpu_write(watches.enter, enter);

	covered = remedy_cpus(enter);
	if (covered && cpumask_test_cpu(smp_processor_id(), covered) && sched_smt_active())
		count_entry(index, CLEARS_IBRS);
	else
		count_entry(index,
			    kernel_effect(index, enter, state->flags & CPUIDLE_FLAG_POLLING));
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
		count_entry(IN_DEFAULT_IDLE, clearing.vendor_default ? MAY_CLEAR_IBRS : KEEPS_IBRS);
	else
		enter_state(drv, index);
}

/* Interrupts are off on entry to idle. On exit they may be on, hence the single store. */
static notrace void idle_probe(void *unused, unsigned int index, unsigned int cpu)
{
	if (index == (unsigned int)PWR_EVENT_EXIT)
		this_cpu_write(watches.place, RUNNING);
	else
		enter_idle(index);
}

int __init watch_start(void)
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

void watch_stop(void)
{
	unregister_trace_cpu_idle(idle_probe, NULL);
	tracepoint_synchronize_unregister();
}

/* Copies a CPU's watch, and returns its cache as it was while the CPU was in copy->place. */
u64 watch_get(unsigned int cpu, struct watch *copy)
{
	const struct watch *watch = per_cpu_ptr(&watches, cpu);
	unsigned int i;
	u64 cached;

	copy->driver = READ_ONCE(watch->driver);
	for (i = 0; i < CPUIDLE_STATE_MAX; i++)
		copy->state_entries[i] = READ_ONCE(watch->state_entries[i]);
	copy->unsure = READ_ONCE(watch->unsure);
	copy->entries_ibrs = READ_ONCE(watch->entries_ibrs);

	for (i = 0; i < GET_ATTEMPTS; i++) {
		/* The barriers pair with count_entry(), and keep the cache inside the checks. */
		smp_rmb();
		copy->entries = READ_ONCE(watch->entries);
		smp_rmb(); /* as above */
		copy->place = READ_ONCE(watch->place);
		smp_rmb(); /* as above */
		copy->effect = READ_ONCE(watch->effect);
		copy->enter = READ_ONCE(watch->enter);
		cached = READ_ONCE(per_cpu(x86_spec_ctrl_current, cpu));
		smp_rmb(); /* as above */
		if (copy->place == READ_ONCE(watch->place) &&
		    copy->entries == READ_ONCE(watch->entries))
			return cached;
	}
	/* It wakes faster than we can look. */
	copy->place = RUNNING;
	return cached;
}
