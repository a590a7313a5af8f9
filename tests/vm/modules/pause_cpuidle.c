// SPDX-License-Identifier: GPL-2.0-only
/* Keeps cpuidle paused, and so every CPU in default idle, until its loader gets a signal. */
#include <linux/cpuidle.h>
#include <linux/delay.h>
#include <linux/module.h>

static int __init pause_cpuidle_init(void)
{
	cpuidle_pause_and_lock();
	msleep_interruptible(60 * MSEC_PER_SEC);
	cpuidle_resume_and_unlock();
	return -EINTR;
}
module_init(pause_cpuidle_init);

MODULE_DESCRIPTION("Pauses cpuidle");
MODULE_LICENSE("GPL");
