// SPDX-License-Identifier: GPL-2.0-only
/* Reads the _CST entries behind acpi_idle's states, and hears when the firmware changes them. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/acpi.h>
#include <linux/workqueue.h>

#include <acpi/processor.h>

#include "acpi_states.h"

/* The processor driver keeps this number to itself. */
#define NOTIFY_C_STATES_CHANGED 0x81

static acpi_handle notify_handle;
static void (*on_rebuilt)(void);

/* After POLL, the driver's states are the processor's valid entries, in order. */
static const struct acpi_processor_cx *entry_of(const struct acpi_processor *pr, int index)
{
	int i;

	for (i = 1; i < ACPI_PROCESSOR_MAX_POWER; i++) {
		if (pr->power.states[i].valid && --index == 0)
			return &pr->power.states[i];
	}
	return NULL;
}

static const char *reason_to_skip(const struct acpi_processor *pr,
				  const struct acpi_processor_cx *cx)
{
	if (!cx)
		return "some CPUs lack it";
	if (cx->entry_method == ACPI_CSTATE_HALT)
		return "it uses HLT, which takes interrupts";
	if (cx->entry_method != ACPI_CSTATE_FFH)
		return "it is entered through an I/O port";
	if (cx->type == ACPI_STATE_C3 &&
	    (!pr->flags.bm_check || pr->flags.bm_control || !cx->bm_sts_skip))
		return "it needs a cache flush or bus-master handling";
	return NULL;
}

/* The caller holds off hotplug, and holds cpuidle's lock, under which the entries change. */
const char *acpi_state_hint(const struct cpuidle_driver *drv, int index, u32 *hint)
{
	const struct acpi_processor_cx *first = NULL;
	unsigned int cpu;

	for_each_present_cpu(cpu) {
		const struct acpi_processor *pr = per_cpu(processors, cpu);
		const struct acpi_processor_cx *cx;
		const char *reason;

		if (!pr || !pr->flags.power)
			continue;
		cx = entry_of(pr, index);
		reason = reason_to_skip(pr, cx);
		if (reason)
			return reason;
		first = first ?: cx;
		if (cx->address != first->address)
			return "its MWAIT hint differs between CPUs";
	}
	if (!first)
		return "no CPU uses it";
	*hint = first->address;
	return NULL;
}

static void after_notify(struct work_struct *work)
{
	/* The processor driver's handler may run after ours. */
	acpi_os_wait_events_complete();
	on_rebuilt();
}

static DECLARE_WORK(notify_work, after_notify);

static void notified(acpi_handle handle, u32 event, void *unused)
{
	if (event == NOTIFY_C_STATES_CHANGED)
		schedule_work(&notify_work);
}

int __init acpi_states_follow(void (*rebuilt)(void))
{
	/* acpi_idle acts only on what the first processor is told. */
	const struct acpi_processor *pr = per_cpu(processors, 0);
	const struct cpuidle_driver *drv;
	acpi_status status;
	bool in_use;

	rcu_read_lock();
	drv = cpuidle_get_driver();
	in_use = drv && !strcmp(drv->name, "acpi_idle");
	rcu_read_unlock();
	if (!in_use || !pr)
		return 0;

	on_rebuilt = rebuilt;
	status = acpi_install_notify_handler(pr->handle, ACPI_DEVICE_NOTIFY, notified, NULL);
	if (ACPI_FAILURE(status)) {
		pr_err("cannot follow changes to the ACPI idle states: %s\n",
		       acpi_format_exception(status));
		return -EIO;
	}
	notify_handle = pr->handle;
	return 0;
}

void acpi_states_unfollow(void)
{
	if (notify_handle)
		acpi_remove_notify_handler(notify_handle, ACPI_DEVICE_NOTIFY, notified);
	cancel_work_sync(&notify_work);
}
