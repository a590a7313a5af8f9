// SPDX-License-Identifier: GPL-2.0-only
/*
 * Creates x86/spec_ctrl_msrs, or spec_ctrl_msrs_idle if that name is taken, and spec_ctrl_msrs_ipi.
 * Mode 0400 lets them open in lockdown.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/debugfs.h>
#include <linux/module.h>

#include "files.h"
#include "msr_reading.h"
#include "table.h"

#define NAME	    "spec_ctrl_msrs"
#define SECOND_NAME NAME "_idle"
#define IPI_NAME    NAME "_ipi"

/* This guess only saves seq_file from building the table again in a larger buffer. */
#define LINE_SIZE 256

static struct dentry *table_file, *ipi_file;

static int table_open(struct inode *inode, struct file *file)
{
	bool interrupt = inode->i_private;

	if (interrupt)
		reading_take_all();
	return single_open_size(file, table_show, NULL, PAGE_SIZE + num_present_cpus() * LINE_SIZE);
}

static const struct file_operations table_fops = {
	.owner = THIS_MODULE,
	.open = table_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = single_release,
};

static struct dentry *__init create(const char *name, bool interrupt)
{
	struct dentry *file = debugfs_create_file(name, 0400, arch_debugfs_dir,
						  interrupt ? &ipi_file : NULL, &table_fops);

	if (IS_ERR(file))
		pr_err("cannot create x86/%s in debugfs: error %ld\n", name, PTR_ERR(file));
	return file;
}

/* RHEL has a file of our name. Looking first spares the log debugfs's own complaint. */
static const char *__init free_name(void)
{
	struct dentry *theirs = debugfs_lookup(NAME, arch_debugfs_dir);

	if (!theirs)
		return NAME;
	dput(theirs);
	pr_info("x86/" NAME " is taken; the table is in x86/" SECOND_NAME "\n");
	return SECOND_NAME;
}

int __init table_files_create(void)
{
	if (IS_ERR_OR_NULL(arch_debugfs_dir)) {
		pr_info("debugfs is off; see /sys/devices/system/cpu/cpu*/spec_ctrl/ instead\n");
		return 0;
	}

	table_file = create(free_name(), false);
	if (IS_ERR(table_file))
		return PTR_ERR(table_file);
	ipi_file = create(IPI_NAME, true);
	if (IS_ERR(ipi_file))
		debugfs_remove(table_file);
	return PTR_ERR_OR_ZERO(ipi_file);
}

void table_files_remove(void)
{
	debugfs_remove(ipi_file);
	debugfs_remove(table_file);
}
