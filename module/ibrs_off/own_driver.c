// SPDX-License-Identifier: GPL-2.0-only
/* Default idle has no pointer that a module could replace, but any driver takes its place. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/smp.h>

#include <asm/mwait.h>

#include "../compat.h"
#include "enter.h"
#include "own_driver.h"
#include "params.h"

#define MWAIT_LEAF    5
#define MWAIT_HINT_C1 0x00

/* cpuidle's default is all possible CPUs, which fails on those that are absent. */
static struct cpumask driver_cpus;

/* With an .owner, each CPU's device would take a reference and rmmod could never begin. */
static struct cpuidle_driver driver = {
	.name = KBUILD_MODNAME,
	.cpumask = &driver_cpus,
	.state_count = 1,
	.states[0].name = "C1",
	.states[0].desc = "MWAIT 0x00",
	.states[0].exit_latency = 2,
	.states[0].target_residency = 2,
	.states[0].enter = ibrs_off_enter,
};

/* The kernel makes these tests before default idle uses MWAIT. We also need interrupts off. */
static bool __init mwait_c1_works(void)
{
	return boot_cpu_has(X86_FEATURE_MWAIT) && !boot_cpu_has_bug(X86_BUG_MONITOR) &&
	       boot_cpu_data.cpuid_level >= MWAIT_LEAF &&
	       (cpuid_ecx(MWAIT_LEAF) & CPUID5_ECX_EXTENSIONS_SUPPORTED) &&
	       (cpuid_ecx(MWAIT_LEAF) & CPUID5_ECX_INTERRUPT_BREAK) &&
	       (cpuid_edx(MWAIT_LEAF) >> MWAIT_SUBSTATE_SIZE & MWAIT_SUBSTATE_MASK);
}

int __init own_driver_start(void)
{
	int err;

	if (!mwait_c1_works()) {
		pr_err("not loading: without MWAIT, CPUs idle in HLT, which takes interrupts; enable MONITOR/MWAIT in the firmware or hypervisor\n");
		return -ENODEV;
	}
	mwait_states[0] = (struct mwait_state){ .hint = MWAIT_HINT_C1, .original = plain_enter };
	cpumask_copy(&driver_cpus, cpu_present_mask);

	err = cpuidle_register(&driver, NULL);
	if (err) {
		if (err == -ENODEV)
			pr_err("not loading: cpuidle.off=1 allows no idle driver; boot without it\n");
		else
			pr_err("not loading: cannot register an idle driver: error %d\n", err);
		/* Some CPUs may have had their device for a moment. */
		wait_until_unused();
		return err;
	}
	pr_info("there was no idle driver; covering C1 with one of our own\n");
	wake_up_all_idle_cpus();
	params_set_states(BIT(0));
	return 0;
}

void own_driver_stop(void)
{
	cpuidle_unregister(&driver);
}
