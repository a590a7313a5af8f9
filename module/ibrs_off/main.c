// SPDX-License-Identifier: GPL-2.0-only
/* ibrs_off.ko clears legacy IBRS in shallow idle states, as intel_idle.ibrs_off does from boot. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>

#include "../idle_model.h"
#include "enter.h"
#include "own_driver.h"
#include "params.h"
#include "takeover.h"

static const char *const idle_overrides[] = {
	[IDLE_HALT] = "halt",
	[IDLE_NOMWAIT] = "nomwait",
	[IDLE_POLL] = "poll",
};

static bool has_own_driver;

static int __init check_machine(void)
{
	unsigned long override = boot_option_idle_override;

	/* RHEL 8's spectre_v2=retpoline,ibrs_user has the feature, but IBRS off in the kernel. */
	if (!legacy_ibrs() || !(this_cpu_read(x86_spec_ctrl_current) & SPEC_CTRL_IBRS))
		pr_err("not loading: the kernel does not use legacy IBRS, so there is nothing to clear\n");
	else if (boot_cpu_data.x86_vendor != X86_VENDOR_INTEL)
		pr_err("not loading: it knows the idle code of Intel processors only\n");
	else if (override != IDLE_NO_OVERRIDE)
		pr_err("not loading: idle=%s rules out MWAIT, the only safe way to sleep without IBRS; boot without it\n",
		       override < ARRAY_SIZE(idle_overrides) ? idle_overrides[override] : "");
	else
		return 0;
	return -ENODEV;
}

static int __init ibrs_off_init(void)
{
	int err = check_machine();

	if (err)
		return err;
	has_own_driver = !cpuidle_get_driver();
	err = has_own_driver ? own_driver_start() : takeover_start();
	if (!err)
		params_start();
	return err;
}

static void __exit ibrs_off_exit(void)
{
	if (has_own_driver)
		own_driver_stop();
	else
		takeover_stop();
	wait_until_unused();
}

module_init(ibrs_off_init);
module_exit(ibrs_off_exit);

MODULE_DESCRIPTION("Clear legacy IBRS while a CPU idles, to spare its SMT sibling");
MODULE_LICENSE("GPL");
