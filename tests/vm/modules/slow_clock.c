// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tells the scheduler that every CPU runs at a quarter of its highest frequency, which the emulator
 * cannot. Older kernels do not export arch_freq_scale, so its address is a parameter.
 */
#include <linux/cpumask.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/sched.h>

static unsigned long address;
module_param(address, ulong, 0);

static void set_scale(unsigned long scale)
{
	int cpu;

	for_each_possible_cpu(cpu)
		WRITE_ONCE(*per_cpu_ptr((unsigned long __percpu *)address, cpu), scale);
}

static int __init slow_clock_init(void)
{
	if (!address)
		return -EINVAL;
	set_scale(SCHED_CAPACITY_SCALE / 4);
	return 0;
}
module_init(slow_clock_init);

static void __exit slow_clock_exit(void)
{
	set_scale(SCHED_CAPACITY_SCALE);
}
module_exit(slow_clock_exit);

MODULE_DESCRIPTION("Slows the scheduler's PELT clock");
MODULE_LICENSE("GPL");
