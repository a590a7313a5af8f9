// SPDX-License-Identifier: GPL-2.0-only
/*
 * Only this file touches the mitigation. Documentation/reference/modules.rst gives the rules that
 * it keeps, and tests/vm/test_ibrs_off_object.py holds the built object to them.
 */
#include <linux/delay.h>
#include <linux/sched/smt.h>
#include <linux/smp.h>

#include <asm/mwait.h>

#include "../compat.h"
#include "enter.h"

struct mwait_state mwait_states[CPUIDLE_STATE_MAX] __read_mostly;
struct coverage coverage __read_mostly = { .magic = COVERAGE_MAGIC, .enter = ibrs_off_enter };

/* This marks a CPU in a state's own function, which may take interrupts and returns to us. */
static DEFINE_PER_CPU(bool, in_original);

/* NMI and machine-check entry load the register from the cache, so the two move together. */
static __always_inline void write_spec_ctrl(u64 value)
{
	raw_cpu_write(x86_spec_ctrl_current, value);
	native_wrmsrq(MSR_IA32_SPEC_CTRL, value);
}

/*
 * These are the steps of mwait_idle_with_hints(), with interrupts off throughout. We cannot use
 * that function, because RHEL's makes calls and writes SPEC_CTRL itself.
 */
static __always_inline void sleep_in_mwait(u32 hint, bool clear_ibrs)
{
	bool flush = boot_cpu_has_bug(X86_BUG_CLFLUSH_MONITOR);
	u64 spec_ctrl = raw_cpu_read(x86_spec_ctrl_current);
	void *flags = &current_thread_info()->flags;

	/* Where a store may fail to end MWAIT, do not claim to poll: wakers then send an IPI. */
	if (boot_cpu_has_bug(X86_BUG_MONITOR) ? need_resched() : current_set_polling_and_test())
		goto out;

	if (clear_ibrs)
		write_spec_ctrl(0);
	x86_idle_clear_cpu_buffers();
	if (flush) {
		mb(); /* the erratum wants the flush ordered after earlier stores */
		clflush(flags);
		mb(); /* and before MONITOR */
	}
	__monitor(flags, 0, 0);
	if (!need_resched())
		__mwait(hint, MWAIT_ECX_INTERRUPT_BREAK);
	if (clear_ibrs)
		write_spec_ctrl(spec_ctrl);
out:
	current_clr_polling();
}

/* This is flattened because older kernels let the compiler decide whether to inline a helper. */
static noinstr __flatten void mwait_without_ibrs(u32 hint)
{
	sleep_in_mwait(hint, true);
}

noinstr __flatten int plain_enter(struct cpuidle_device *dev, struct cpuidle_driver *drv, int index)
{
	sleep_in_mwait(mwait_states[index].hint, false);
	return index;
}

noinstr __flatten int ibrs_off_enter(struct cpuidle_device *dev, struct cpuidle_driver *drv,
				     int index)
{
	const struct mwait_state *state = &mwait_states[index];
	/* With this flag cpuidle leaves it to the state to tell RCU. */
	bool tell_rcu = drv->states[index].flags & CPUIDLE_FLAG_RCU_IDLE;

	if (!sched_smt_active() || !test_bit(dev->cpu, cpumask_bits(&coverage.cpus))) {
		raw_cpu_write(in_original, true);
		index = state->original(dev, drv, index);
		raw_cpu_write(in_original, false);
		return index;
	}

	if (tell_rcu)
		ct_cpuidle_enter();
	mwait_without_ibrs(state->hint);
	if (tell_rcu)
		ct_cpuidle_exit();
	return index;
}

/* The interrupt alone is not enough for a state that takes it just before its MWAIT. */
static void leave_idle(void *unused)
{
	if (is_idle_task(current))
		set_tsk_need_resched(current);
}

/* Makes each idle CPU in @cpus choose its idle state again. No other CPU is disturbed. */
void reenter_idle(const struct cpumask *cpus)
{
	on_each_cpu_mask(cpus, leave_idle, NULL, true);
}

/* Once no state points here, waits for the last CPU to leave. Pausing cpuidle does not. */
void wait_until_unused(void)
{
	unsigned int cpu;

	/* Our own code runs with interrupts off, so a CPU that answers is not in it... */
	kick_all_cpus_sync();
	/* ...but it may be in a function that will return there. */
	for_each_possible_cpu(cpu) {
		while (READ_ONCE(per_cpu(in_original, cpu))) {
			reenter_idle(cpumask_of(cpu));
			usleep_range(100, 1000);
		}
	}
	kick_all_cpus_sync();
}
