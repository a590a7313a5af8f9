// SPDX-License-Identifier: GPL-2.0-only
/*
 * Plays a vendor's patch that clears IBRS in idle state 1 under a name that we do not know: it
 * copies the enter function of the deepest state. Load it after the observer has taken stock.
 */
#include <linux/cpuidle.h>
#include <linux/module.h>
#include <linux/smp.h>

static struct cpuidle_state original;

static void set_enter(const struct cpuidle_state *from)
{
	cpuidle_pause_and_lock();
	cpuidle_get_driver()->states[1].enter = from->enter;
	cpuidle_resume_and_unlock();
	wake_up_all_idle_cpus();
}

static int __init vendor_idle_init(void)
{
	const struct cpuidle_driver *drv = cpuidle_get_driver();

	if (!drv)
		return -ENODEV;
	original = drv->states[1];
	set_enter(&drv->states[drv->state_count - 1]);
	return 0;
}
module_init(vendor_idle_init);

static void __exit vendor_idle_exit(void)
{
	set_enter(&original);
}
module_exit(vendor_idle_exit);

MODULE_DESCRIPTION("Makes idle state 1 clear IBRS");
MODULE_LICENSE("GPL");
