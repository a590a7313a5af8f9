// SPDX-License-Identifier: GPL-2.0-only
/*
 * A cpuidle driver that our modules have never heard of. Its state has a space in its name, and
 * its enter function halts, although it has the name of one that they know.
 */
#include <linux/cpuidle.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/smp.h>

static int intel_idle(struct cpuidle_device *dev, struct cpuidle_driver *drv, int index)
{
	if (!need_resched())
		asm volatile("sti; hlt; cli");
	return index;
}

static struct cpuidle_driver driver = {
	.name = "foreign_idle",
	.state_count = 1,
	.states[0].name = "deep sleep",
	.states[0].enter = intel_idle,
};

static int __init foreign_idle_init(void)
{
	int err = cpuidle_register(&driver, NULL);

	wake_up_all_idle_cpus();
	return err;
}
module_init(foreign_idle_init);

static void __exit foreign_idle_exit(void)
{
	cpuidle_unregister(&driver);
	kick_all_cpus_sync();
}
module_exit(foreign_idle_exit);

MODULE_DESCRIPTION("An unknown cpuidle driver");
MODULE_LICENSE("GPL");
