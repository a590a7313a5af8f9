// SPDX-License-Identifier: GPL-2.0-only
/* Has the firmware announce new C-states, upon which acpi_idle rebuilds its table. */
#include <linux/acpi.h>
#include <linux/module.h>
#include <linux/slab.h>

/* Notify (\_SB.CPUS.C000, 0x81), which runs as the table loads. */
static const char aml[] = "\x86\\/\x03_SB_CPUSC000\x0a\x81";

static int __init rebuild_acpi_idle_init(void)
{
	u32 length = sizeof(struct acpi_table_header) + sizeof(aml) - 1;
	/* ACPICA keeps the table for good. */
	struct acpi_table_header *table = kzalloc(length, GFP_KERNEL);
	u8 sum = 0;
	u32 i;

	if (!table)
		return -ENOMEM;
	memcpy(table->signature, ACPI_SIG_SSDT, ACPI_NAMESEG_SIZE);
	table->length = length;
	table->revision = 2;
	/* A table that is loaded already would not run again. */
	table->oem_revision = jiffies;
	memcpy(table + 1, aml, sizeof(aml) - 1);
	for (i = 0; i < length; i++)
		sum += ((u8 *)table)[i];
	table->checksum = -sum;

	return ACPI_SUCCESS(acpi_load_table(table, NULL)) ? 0 : -EIO;
}
module_init(rebuild_acpi_idle_init);

static void __exit rebuild_acpi_idle_exit(void)
{
	acpi_os_wait_events_complete();
}
module_exit(rebuild_acpi_idle_exit);

MODULE_DESCRIPTION("Makes acpi_idle rebuild its states");
MODULE_LICENSE("GPL");
