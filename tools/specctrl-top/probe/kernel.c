// SPDX-License-Identifier: GPL-2.0-only
/* The kernel: its mitigation mode, its release and its boot parameters. */
#include "lib/text.h"
#include "probe/cmdline.h"
#include "probe/read.h"
#include "probe/spectre_v2.h"

static void read_mode(struct machine *machine, struct root *root)
{
	static const char *const switches[] = {
		"proc/sys/kernel/ibrs_enabled",
		"sys/kernel/debug/x86/ibrs_enabled",
	};
	static const char spectre_v2[] = CPU_DIR "/vulnerabilities/spectre_v2";
	char text[sizeof(machine->spectre_v2)];
	long value;

	text_set(text, root_read(root, spectre_v2));
	if (!*text &&
	    !text_field(read_lscpu(root), "Vulnerability Spectre v2", text, sizeof(text)) &&
	    !text_field(read_lscpu(root), "Spectre v2", text, sizeof(text)))
		note_gap(machine, root, root_read(root, spectre_v2));
	text_set(machine->spectre_v2, text);
	machine->mode = mode_parse(text, machine->amd);

	for_each_entry(path, switches)
		if (text_to_long(root_read(root, "%s", *path), 10, &value))
			machine->mode = mode_apply_switch(machine->mode, value);
}

static void read_release(struct kernel *kernel, struct root *root)
{
	/* The release is the third word of both. */
	static const char *const banners[] = { "proc/version", "sos_commands/kernel/uname_-a" };
	char *text = root_read(root, "proc/sys/kernel/osrelease");

	for_each_entry(banner, banners) {
		char *rest = text ? NULL : root_read(root, "%s", *banner);

		for (int word = 0; word < 3 && rest; word++)
			text = strsep(&rest, " ");
	}
	text_set(kernel->release, text);

	if (strstr(kernel->release, "uek"))
		kernel->patch = PATCH_UEK;
	else if (strstr(kernel->release, ".el") && !strstr(kernel->release, "elrepo"))
		kernel->patch = PATCH_RHEL;
}

static void read_boot_params(struct machine *machine, struct root *root)
{
	static const struct {
		enum boot_param_id id;
		const char *path;
		const char *name;
		long unset;
	} shown[] = {
		{ BOOT_MAX_CSTATE, INTEL_IDLE_PARAMETERS "/max_cstate", "intel_idle.max_cstate",
		  9 },
		{ BOOT_STATES_OFF, INTEL_IDLE_PARAMETERS "/states_off", "intel_idle.states_off",
		  0 },
		{ BOOT_CPUIDLE_OFF, "sys/module/cpuidle/parameters/off", "cpuidle.off", 0 },
	};
	char *line = root_read(root, "proc/cmdline");

	if (line)
		cmdline_parse(machine->boot, line);
	else
		note_gap(machine, root, NULL);

	/* What sysfs shows holds even where the command line is missing or built in. */
	for_each_entry(entry, shown) {
		struct boot_param *param = &machine->boot[entry->id];
		long value;

		if (param->given || !text_to_long(root_read(root, "%s", entry->path), 10, &value) ||
		    value == entry->unset)
			continue;
		param->given = true;
		param->number = value;
		text_add(param->typed, " ", "%s=%ld", entry->name, value);
	}
}

void read_kernel(struct machine *machine, struct root *root)
{
	read_mode(machine, root);
	read_release(&machine->kernel, root);
	read_boot_params(machine, root);
}
