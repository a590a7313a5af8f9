// SPDX-License-Identifier: GPL-2.0-only
/* Takes names in debugfs's x86 directory, as RHEL takes spec_ctrl_msrs. Each file reads 42. */
#include <linux/debugfs.h>
#include <linux/module.h>

static char *names[2];
static int count;
module_param_array(names, charp, &count, 0);

static u32 value = 42;

static int __init take_name_init(void)
{
	int i;

	for (i = 0; i < count; i++)
		debugfs_create_u32(names[i], 0400, arch_debugfs_dir, &value);
	return 0;
}
module_init(take_name_init);

static void __exit take_name_exit(void)
{
	int i;

	for (i = 0; i < count; i++) {
		struct dentry *file = debugfs_lookup(names[i], arch_debugfs_dir);

		debugfs_remove(file);
		dput(file);
	}
}
module_exit(take_name_exit);

MODULE_DESCRIPTION("Takes names in debugfs");
MODULE_LICENSE("GPL");
