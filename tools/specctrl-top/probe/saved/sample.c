// SPDX-License-Identifier: GPL-2.0-only
#include "probe/saved/sample.h"

#include "lib/json.h"
#include "lib/text.h"
#include "probe/module.h"
#include "probe/saved/report.h"

/* sos keeps what a command wrote to its standard error in the same file. */
static void read_saved_verdict(struct machine *machine, struct root *root)
{
	const char *line = strchr(read_saved_output(root, SAVED_CHECK) ?: "", '{');
	struct json_object *report = line ? json_tokener_parse(line) : NULL;

	text_set(machine->saved_verdict,
		 json_object_get_string(json_object_object_get(report, "verdict")));
	json_object_put(report);
}

static unsigned int find_unsaved(const struct machine *machine, struct root *root)
{
	int cpu = MAX(cpuset_first(&machine->online), 0);
	unsigned int unsaved = 0;

	if (!root_type(root, CPU_DIR "/isolated"))
		unsaved |= BIT(UNSAVED_ISOLATED);
	if (!root_type(root, CPU_DIR "/cpu%d/power/pm_qos_resume_latency_us", cpu))
		unsaved |= BIT(UNSAVED_RESUME_LATENCY);
	if (!root_type(root, "etc/tuned/active_profile") &&
	    !read_saved_output(root, SAVED_TUNED_ADM))
		unsaved |= BIT(UNSAVED_TUNED);
	if (!root_list(root, "sys/module", NULL, NULL))
		unsaved |= BIT(UNSAVED_MODULES);
	return unsaved;
}

/* A vendor's name is the same in any language, and its label is not. */
static bool lscpu_is_translated(struct root *root)
{
	const char *lscpu = read_saved_output(root, SAVED_LSCPU);

	return lscpu && (strstr(lscpu, "GenuineIntel") || strstr(lscpu, "AuthenticAMD")) &&
	       !strstr(lscpu, "Vendor ID") && !strstr(lscpu, "vendor_id");
}

static void read_ssbd(struct saved_facts *saved, struct root *root)
{
	char text[128];
	const char *line;

	text_set(text, root_read(root, CPU_DIR "/vulnerabilities/spec_store_bypass"));
	if (*text ||
	    text_field(read_saved_output(root, SAVED_LSCPU), "Vulnerability Spec store bypass",
		       text, sizeof(text)) ||
	    text_field(read_saved_output(root, SAVED_LSCPU), "Spec store bypass", text,
		       sizeof(text))) {
		saved->ssbd_for_all = strstr(text, "Bypass disabled") && !strstr(text, "via");
		saved->ssbd_for_seccomp = strstr(text, "seccomp");
		return;
	}
	line = root_read(root, "proc/cmdline") ?: "";
	saved->ssbd_for_all = strstr(line, "spec_store_bypass_disable=on");
	saved->ssbd_for_seccomp = strstr(line, "spec_store_bypass_disable=seccomp");
}

struct sample *saved_sample(const struct machine *machine, struct root *root)
{
	struct sample *sample = sample_new(machine);
	struct saved_facts *saved = &sample->machine.saved;

	saved->unsaved = find_unsaved(machine, root);
	saved->lscpu_is_translated = lscpu_is_translated(root);
	read_ssbd(saved, root);
	read_saved_verdict(&sample->machine, root);
	module_sample(sample, root, false);
	/* The hint is for whoever sits at the machine. */
	*sample->sources[SOURCE_MODULE].hint = '\0';
	return sample;
}
