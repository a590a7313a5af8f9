// SPDX-License-Identifier: GPL-2.0-only
/* Who manages the settings that a fix would change: the boot loader's tool, CRI-O and udev. */
#include <stdio.h>

#include "lib/text.h"
#include "probe/read.h"

#define UDEV_RULES   "etc/udev/rules.d"
#define RESUME_LIMIT "pm_qos_resume_latency_us"

/* The first row whose word is in os-release's ID or ID_LIKE wins. */
static const struct {
	const char *id;
	enum boot_tool tool;
} distributions[] = {
	{ "rhcos", BOOT_TOOL_OPENSHIFT },
	{ "scos", BOOT_TOOL_OPENSHIFT },
	{ "rhel", BOOT_TOOL_GRUBBY },
	{ "fedora", BOOT_TOOL_GRUBBY },
	{ "debian", BOOT_TOOL_UPDATE_GRUB },
	{ "ubuntu", BOOT_TOOL_UPDATE_GRUB },
	{ "suse", BOOT_TOOL_UPDATE_BOOTLOADER },
	{ "sles", BOOT_TOOL_UPDATE_BOOTLOADER },
};

static enum boot_tool tool_of_distribution(struct root *root)
{
	char *text = root_read(root, "etc/os-release") ?: root_read(root, "usr/lib/os-release");
	char ids[128] = "";

	for_each_line(line, text) {
		if (text_after(line, "OPENSHIFT_VERSION="))
			return BOOT_TOOL_OPENSHIFT;
		if (text_after(line, "ID=") || text_after(line, "ID_LIKE="))
			text_add(ids, " ", "%s", line);
	}
	for_each_entry(distribution, distributions)
		if (strstr(ids, distribution->id))
			return distribution->tool;
	return BOOT_TOOL_UNKNOWN;
}

void read_boot_tool(struct machine *machine, struct root *root)
{
	enum boot_tool tool = tool_of_distribution(root);
	const char *line = root_read(root, "proc/cmdline") ?: "";

	if (tool == BOOT_TOOL_OPENSHIFT || strstr(line, "/rhcos"))
		machine->boot_tool = BOOT_TOOL_OPENSHIFT;
	else if (strstr(line, "ostree="))
		machine->boot_tool = BOOT_TOOL_RPM_OSTREE;
	else if (!tool && strstr(machine->kernel.release, ".el"))
		machine->boot_tool = BOOT_TOOL_GRUBBY;
	else
		machine->boot_tool = tool;
}

struct rule_search {
	struct machine *machine;
	struct root *root;
};

/* Of several rules the last by name is kept, as udev applies it last. */
static void blame_rule(struct setting_owner *owner, const char *name)
{
	char file[sizeof(owner->file)];

	snprintf(file, sizeof(file), "/" UDEV_RULES "/%.70s", name);
	if (owner->who && (owner->who != OWNER_UDEV || strcmp(file, owner->file) < 0))
		return;
	owner->who = OWNER_UDEV;
	text_set(owner->file, file);
}

static void look_at_rules(const char *name, void *arg)
{
	struct rule_search *search = arg;
	char *text;

	if (!text_is(strrchr(name, '.') ?: "", ".rules"))
		return;
	text = root_read(search->root, UDEV_RULES "/%s", name);
	for_each_line(line, text) {
		if (*text_trim(line) == '#')
			continue;
		if (strstr(line, RESUME_LIMIT))
			blame_rule(&search->machine->resume_latency_owner, name);
		if (strstr(line, "cpuidle/state") || strstr(line, "idle-set"))
			blame_rule(&search->machine->disable_owner, name);
	}
}

/* CRI-O keeps a CPU's old limit for as long as a pod has changed it. No report has that file. */
static bool crio_has_limited(const struct machine *machine, struct root *root, int cpu)
{
	return machine->live ? root_type(root, "run/crio/cpu/cpu%d/power/" RESUME_LIMIT, cpu) :
			       machine->boot_tool == BOOT_TOOL_OPENSHIFT;
}

/* read_tuned() has already named tuned for what its profile sets. */
void read_owners(struct machine *machine, struct root *root)
{
	struct rule_search search = { machine, root };
	bool any_limited = false, any_disabled = false, by_crio = false;

	for_each_cpu(cpu, &machine->online) {
		long limit = machine->cpus[cpu].resume_latency_us;
		bool limited = limit != LATENCY_ANY && limit != LATENCY_UNKNOWN;

		any_limited |= limited;
		any_disabled |= machine->cpus[cpu].disabled;
		by_crio = by_crio || (limited && crio_has_limited(machine, root, cpu));
	}
	if (machine->mode == MODE_IBRS && (any_limited || any_disabled))
		root_list(root, UDEV_RULES, look_at_rules, &search);
	if (by_crio && (machine->live || !machine->resume_latency_owner.who))
		machine->resume_latency_owner = (struct setting_owner){ OWNER_CRIO };
}
