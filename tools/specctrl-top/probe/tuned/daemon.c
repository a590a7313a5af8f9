// SPDX-License-Identifier: GPL-2.0-only
/* Whether tuned runs, with which profile, and which of the machine's settings are its own. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/text.h"
#include "probe/cmdline.h"
#include "probe/read.h"
#include "probe/saved/report.h"
#include "probe/tuned/cpu_plugin.h"

#define MAX_NAMES 1024

/* active_profile outlives the daemon, whose limit ends with it. */
static bool has_stopped(struct root *root)
{
	const char *text;
	long pid;

	if (!root_is_live(root)) {
		text = read_saved_output(root, SAVED_TUNED_ADM);
		return text && strstr(text, "not running");
	}
	text = root_read(root, "run/tuned/tuned.pid");
	if (!text)
		return !root_was_unreadable();
	return !text_to_long(text, 10, &pid) || !root_type(root, "proc/%ld", pid);
}

/* Returns false, and notes the gap, if the file that was just read is there but unreadable. */
static bool is_read(struct machine *machine, struct root *root, const char *text)
{
	if (text || !root_was_unreadable())
		return true;
	note_gap(machine, root, NULL);
	return false;
}

/* sos collects tuned's files only on Red Hat's systems, but lists the processes everywhere. */
static bool is_in_saved_ps(struct root *root)
{
	const char *text = read_saved_output(root, SAVED_PS);

	return text && (strstr(text, " tuned ") || strstr(text, "/tuned.service"));
}

static bool read_names(struct machine *machine, struct root *root, char active[MAX_NAMES],
		       char post_loaded[MAX_NAMES])
{
	const char *text = root_read(root, "etc/tuned/active_profile");
	bool missing = !text && errno == ENOENT;
	bool known = is_read(machine, root, text);

	text_copy(active, MAX_NAMES, text);
	if (!text) {
		text = read_saved_output(root, SAVED_TUNED_ADM);
		known &= is_read(machine, root, text);
		known |= text_field(text, "Current active profile", active, MAX_NAMES);
		if (missing && !text && is_in_saved_ps(root))
			known = false;
	}
	text = root_read(root, "etc/tuned/post_loaded_profile");
	known &= is_read(machine, root, text);
	text_copy(post_loaded, MAX_NAMES, text);
	return known;
}

static void read_folder(struct tuned_setup *tuned, struct root *root, const char *folders)
{
	bool nested = root_type(root, "etc/tuned/profiles") ||
		      root_type(root, "usr/lib/tuned/profiles");

	if (!folders)
		folders = nested ? "/etc/tuned/profiles" : "/etc/tuned";
	for (const char *c = folders; *c; c++)
		if (strchr(",; \t\n", *c) && c[1])
			folders = c + 1;
	text_set(tuned->folder, strlen(folders) < sizeof(tuned->folder) ? folders : "");
}

/* The bootloader plugin leaves what it adds in a line TUNED_BOOT_CMDLINE="...". */
static void read_boot_params(struct tuned_setup *tuned, struct root *root)
{
	char *text = root_read(root, "etc/tuned/bootcmdline");
	struct boot_param params[NR_BOOT_PARAMS] = {};

	for_each_line(line, text)
		if (text_is(strsep(&line, "\""), "TUNED_BOOT_CMDLINE=") && line)
			cmdline_parse(params, strsep(&line, "\""));
	for (int id = 0; id < NR_BOOT_PARAMS; id++)
		if (params[id].given)
			tuned->boot_params |= BIT(id);
	tuned->computed_params = tuned->boot_params;
}

/*
 * A child profile can take off only what is spelt out: tuned removes words before it expands
 * variables.
 */
static void find_literal_params(struct tuned_setup *tuned, const struct profile *profile)
{
	struct json_object *section = json_object_object_get(profile->sections, "bootloader");
	struct boot_param params[NR_BOOT_PARAMS] = {};

	if (!section)
		return;
	json_object_object_foreach(section, key, value) {
		const char *words = json_object_get_string(value);
		char line[4096];

		if (!text_after(key, "cmdline") || *words == '-')
			continue;
		snprintf(line, sizeof(line), "%s", words + (*words == '+'));
		cmdline_parse(params, line);
	}
	for (int id = 0; id < NR_BOOT_PARAMS; id++)
		if (params[id].given && !strchr(params[id].typed, '$'))
			tuned->computed_params &= ~BIT(id);
}

static void read_sysfs_sections(struct machine *machine, const struct profile *profile)
{
	json_object_object_foreach(profile->sections, name, section) {
		if (!text_is(ini_get(section, "type") ?: name, "sysfs") ||
		    !section_switch(section, "enabled", true))
			continue;
		json_object_object_foreach(section, path, unused) {
			if (strstr(path, "pm_qos_resume_latency_us"))
				machine->resume_latency_owner.who = OWNER_TUNED;
			if (strstr(path, "cpuidle/state"))
				machine->disable_owner.who = OWNER_TUNED;
			(void)unused;
		}
	}
}

/*
 * tuned does not start without tuned-main.conf, so only a report can lack it. Dynamic tuning is
 * then taken to be off, as it is shipped by Red Hat and by tuned itself since 2.22.
 */
static void apply_profiles(struct machine *machine, struct root *root, const char *active,
			   const char *post_loaded)
{
	char *text = root_read(root, "etc/tuned/tuned-main.conf");
	bool missing = !text && errno == ENOENT;
	struct json_object *file = is_read(machine, root, text) ? ini_read(text, false) : NULL;
	struct json_object *keys = json_object_object_get(file, "");
	struct daemon_settings settings = {
		.dynamic_tuning = text_to_answer(ini_get(keys, "dynamic_tuning") ?: "1"),
		.default_priority = strtol(ini_get(keys, "default_instance_priority") ?: "", NULL,
					   10),
	};
	struct profile profile;

	if (missing || !file)
		settings.dynamic_tuning = missing ? NO : UNKNOWN;
	read_folder(&machine->tuned, root, ini_get(keys, "profile_dirs"));
	profile_load(&profile, machine, root, ini_get(keys, "profile_dirs"), active, post_loaded);
	cpu_plugin_apply(machine, &profile, &settings);
	read_sysfs_sections(machine, &profile);
	find_literal_params(&machine->tuned, &profile);

	/* Without its daemon, tuned applies the profile and exits, which closes the device. */
	if (text_to_answer(ini_get(keys, "daemon")) == NO)
		machine->dma.tuned_limit_us = LATENCY_ANY;
	profile_free(&profile);
	json_object_put(file);
}

void read_tuned(struct machine *machine, struct root *root)
{
	char active[MAX_NAMES], post_loaded[MAX_NAMES];
	bool known = read_names(machine, root, active, post_loaded);
	struct dma_latency *dma = &machine->dma;

	machine->tuned = (struct tuned_setup){};
	machine->resume_latency_owner = (struct setting_owner){};
	machine->disable_owner = (struct setting_owner){};
	dma->tuned_limit_us = LATENCY_ANY;
	text_set(dma->tuned_profile, *active ? active : post_loaded);
	if (known && !*dma->tuned_profile)
		return;

	read_boot_params(&machine->tuned, root);
	machine->tuned.stopped = has_stopped(root);
	if (machine->tuned.stopped)
		return;
	if (known)
		apply_profiles(machine, root, active, post_loaded);
	else
		dma->tuned_limit_us = LATENCY_UNKNOWN;
}
