// SPDX-License-Identifier: GPL-2.0-only
/* Raises a real kernel warning, to show that the harness notices one. */
#include <linux/bug.h>
#include <linux/module.h>

static int __init warn_on_load_init(void)
{
	WARN(1, "this warning is a test\n");
	return 0;
}
module_init(warn_on_load_init);

static void __exit warn_on_load_exit(void)
{
}
module_exit(warn_on_load_exit);

MODULE_DESCRIPTION("Raises a kernel warning when loaded");
MODULE_LICENSE("GPL");
