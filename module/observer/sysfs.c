// SPDX-License-Identifier: GPL-2.0-only
/* Shows each cell as a file in /sys/devices/system/cpu/cpuN/spec_ctrl, which needs no debugfs. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/device.h>
#include <linux/slab.h>

#include "cells.h"
#include "files.h"

static struct device_attribute files[COLUMN_COUNT];
static struct attribute *attributes[COLUMN_COUNT + 1];
static const struct attribute_group group = { .name = "spec_ctrl", .attrs = attributes };

/* The driver core ignores what add_cpu_files() returns. */
static struct cpumask added;
static int add_error;

static ssize_t cell_show(struct device *dev, struct device_attribute *file, char *page)
{
	struct idle_driver *driver = kmalloc(sizeof(*driver), GFP_KERNEL);
	char buf[CELL_SIZE];
	struct row row;
	ssize_t len;

	if (!driver)
		return -ENOMEM;
	idle_driver_get(driver);
	row_get(&row, dev->id, driver);
	len = sysfs_emit(page, "%s\n", columns[file - files].cell(&row, buf));
	kfree(driver);
	return len;
}

static int add_cpu_files(struct device *dev, struct subsys_interface *interface)
{
	int err = sysfs_create_group(&dev->kobj, &group);

	if (err) {
		pr_err("cannot create cpu%u/%s in sysfs: error %d\n", dev->id, group.name, err);
		add_error = err;
	} else {
		cpumask_set_cpu(dev->id, &added);
	}
	return err;
}

static void remove_cpu_files(struct device *dev, struct subsys_interface *interface)
{
	if (cpumask_test_and_clear_cpu(dev->id, &added))
		sysfs_remove_group(&dev->kobj, &group);
}

/* Unlike hotplug callbacks, this covers offline CPUs, and runs on none of them. */
static struct subsys_interface cpu_interface = {
	.name = KBUILD_MODNAME,
	.subsys = &cpu_subsys,
	.add_dev = add_cpu_files,
	.remove_dev = remove_cpu_files,
};

int __init cpu_files_create(void)
{
	struct attribute **next = attributes;
	int i, err;

	for (i = 0; i < COLUMN_COUNT; i++) {
		if (!columns[i].in_sysfs)
			continue;
		sysfs_attr_init(&files[i].attr);
		files[i].attr.name = columns[i].name;
		files[i].attr.mode = 0400;
		files[i].show = cell_show;
		*next++ = &files[i].attr;
	}

	err = subsys_interface_register(&cpu_interface);
	if (err) {
		pr_err("cannot follow CPU devices: error %d\n", err);
		return err;
	}
	err = add_error;
	if (err)
		cpu_files_remove();
	return err;
}

void cpu_files_remove(void)
{
	subsys_interface_unregister(&cpu_interface);
}
