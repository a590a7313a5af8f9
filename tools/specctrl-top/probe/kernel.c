// SPDX-License-Identifier: GPL-2.0-only
/* The kernel: its mitigation mode, its release and its boot parameters. */
#include <ctype.h>

#include "lib/text.h"
#include "probe/cmdline.h"
#include "probe/read.h"
#include "probe/saved/report.h"
#include "probe/spectre_v2.h"

/* The kernel takes enhanced IBRS wherever the processor has it, unless it is told otherwise. */
static enum mode mode_by_processor(const struct machine *machine, struct root *root)
{
	const char *asked = machine->boot[BOOT_SPECTRE_V2].word;
	const char *line = root_read(root, "proc/cmdline");

	if (machine->has_eibrs != YES || (!line && root_was_unreadable()))
		return MODE_UNKNOWN;
	if (text_is(asked, "ibrs"))
		return MODE_IBRS;
	if (strstr(asked, "ibrs") && !text_after(asked, "eibrs"))
		return MODE_UNKNOWN;
	if (text_is(asked, "off") || text_after(asked, "retpoline") ||
	    (line && (strstr(line, "mitigations=off") || strstr(line, "nospectre_v2"))))
		return MODE_NONE;
	return machine->amd ? MODE_AUTOIBRS : MODE_EIBRS;
}

static void read_switches(struct machine *machine, struct root *root)
{
	static const char *const switches[] = {
		"proc/sys/kernel/ibrs_enabled",
		"sys/kernel/debug/x86/ibrs_enabled",
	};

	for_each_entry(path, switches) {
		const char *text = root_read(root, "%s", *path);
		long value = LONG_MAX;

		/*
		 * debugfs is closed to users whether it has a switch or not, so look for the file.
		 */
		if (!text && root_was_unreadable() && root_type(root, "%s", *path))
			note_gap(machine, root, root_read(root, "%s", *path));
		else if (!text_to_long(text, 10, &value))
			continue;
		machine->mode = mode_apply_switch(machine->mode, value);
	}
}

static void read_mode(struct machine *machine, struct root *root)
{
	static const char spectre_v2[] = CPU_DIR "/vulnerabilities/spectre_v2";
	char text[sizeof(machine->spectre_v2)];
	const char *lscpu;
	bool unreadable;

	text_set(text, root_read(root, spectre_v2));
	unreadable = root_was_unreadable();
	if (!*text) {
		lscpu = read_saved_output(root, SAVED_LSCPU);
		unreadable |= !lscpu && root_was_unreadable();
		if (!text_field(lscpu, "Vulnerability Spectre v2", text, sizeof(text)) &&
		    !text_field(lscpu, "Spectre v2", text, sizeof(text)))
			note_gap(machine, root, root_read(root, spectre_v2));
	}
	text_set(machine->spectre_v2, text);
	machine->mode = *text || unreadable || machine->live ? mode_parse(text, machine->amd) :
							       mode_by_processor(machine, root);
	read_switches(machine, root);
}

/* Distributions name the kernel's file after its release, and GRUB passes that name on. */
static const char *release_of_image(struct root *root)
{
	char *words = root_read(root, "proc/cmdline");

	for (char *word, *name; (word = strsep(&words, " "));) {
		name = strstr(word, "/vmlinuz-");
		if (name && text_after(word, "BOOT_IMAGE=") &&
		    isdigit((unsigned char)name[strlen("/vmlinuz-")]))
			return name + strlen("/vmlinuz-");
	}
	return NULL;
}

static void read_release(struct kernel *kernel, struct root *root)
{
	char *text = root_read(root, "proc/sys/kernel/osrelease"), *banner = NULL;

	/* The release is the third word of both. */
	if (!text)
		banner = root_read(root, "proc/version") ?: read_saved_output(root, SAVED_UNAME);
	for (int word = 0; word < 3 && banner; word++)
		text = strsep(&banner, " ");
	text_set(kernel->release, text ?: release_of_image(root));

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
		long unset;
	} shown[] = {
		{ BOOT_MAX_CSTATE, INTEL_IDLE_PARAMETERS "/max_cstate", 9 },
		{ BOOT_STATES_OFF, INTEL_IDLE_PARAMETERS "/states_off", 0 },
		{ BOOT_CPUIDLE_OFF, "sys/module/cpuidle/parameters/off", 0 },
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
		text_add(param->typed, " ", "%s=%ld", boot_param_names[entry->id], value);
	}
}

void read_kernel(struct machine *machine, struct root *root)
{
	read_release(&machine->kernel, root);
	read_boot_params(machine, root);
	read_mode(machine, root);
}
