// SPDX-License-Identifier: GPL-2.0-only
#include "view/fixes/tuned_text.h"

#include "lib/text.h"

#define CHILD_SUFFIX "-specctrl"

enum answer tuned_limit_is_below(const struct idle_model *idle, long latency_us)
{
	long limit_us = machine_tuned_limit(idle->machine);

	/* A limit above the one that we worked out shows that tuned is doing something else. */
	if (limit_us == LATENCY_UNKNOWN || limit_us < idle->dma_most_us)
		return machine_tuned_is_qos_owner(idle->machine) ? UNKNOWN : NO;
	return answer(limit_us < latency_us);
}

unsigned int tuned_boot_params(const struct machine *machine, const struct fix *fix)
{
	const struct step *removal = fix_step(fix, SETTING_BOOT_REMOVE);

	return removal ? removal->which & machine->tuned.boot_params : 0;
}

/* On OpenShift an operator writes tuned's files, and would overwrite ours. */
static bool can_have_child(const struct machine *machine)
{
	const char *names = machine->dma.tuned_profile, *folder = machine->tuned.folder;

	return is_plain(names, sizeof(machine->dma.tuned_profile), " ._-") && *names != '-' &&
	       *names != '.' && !strstr(names, " -") &&
	       is_plain(folder, sizeof(machine->tuned.folder), "/._-") && *folder == '/' &&
	       !machine->tuned.stopped && !machine->tuned.post_loaded &&
	       machine->boot_tool != BOOT_TOOL_OPENSHIFT;
}

/* The lines of a child are words for printf. These two return NULL where a child cannot do it. */
static const char *latency_lines(const struct machine *machine, long latency_us)
{
	const struct tuned_setup *tuned = &machine->tuned;
	const char *lines = say("'[%s]'", tuned->section);

	/* A '?' may stand for a character that was not printable. */
	if (!can_have_child(machine) || !is_plain(tuned->section, sizeof(tuned->section), "._-") ||
	    strchr(tuned->devices, '?'))
		return NULL;
	/* tuned resets these two in a section that does not repeat them. */
	if (!text_is(tuned->section, "cpu"))
		lines = say("%s type=cpu", lines);
	if (*tuned->devices)
		lines = say("%s %s", lines, say_quoted(say("devices=%s", tuned->devices)));
	return say("%s force_latency=%ld", lines, latency_us);
}

static const char *boot_lines(const struct machine *machine, const struct fix *fix)
{
	unsigned int params = tuned_boot_params(machine, fix);
	const char *words = say_params(machine, params);

	if (!params || params & machine->tuned.computed_params || !can_have_child(machine) ||
	    !params_are_plain(machine, params))
		return NULL;
	/* The key is named for what it removes, so as not to replace that of an earlier child. */
	return say("'[bootloader]' %s",
		   say_quoted(say("cmdline_no_%.*s=-%s", (int)strcspn(words, "= "), words, words)));
}

static const char *say_include(const char *names)
{
	const char *list = NULL;

	for (int length; *names; names += length + !!names[length]) {
		length = (int)strcspn(names, " ");
		list = say_joined(list, ",", say("%.*s", length, names));
	}
	return say("include=%s", list);
}

static struct step_text activate_child(const struct machine *machine, const char *lines)
{
	const char *names = machine->dma.tuned_profile;
	const char *child = say("%.*s" CHILD_SUFFIX, (int)strcspn(names, " "), names);
	const char *folder = say("%s/%s", machine->tuned.folder, child);

	return (struct step_text){
		say("mkdir -p %s && printf '%%s\\n' '[main]' %s %s > %s/tuned.conf && "
		    "tuned-adm profile %s",
		    folder, say_include(names), lines, folder, child),
		say("tuned-adm profile %s && rm -r %s", names, folder),
		.price = "tuned takes its other settings off for a moment, as it switches",
	};
}

static const char *say_where_to_edit(const struct machine *machine)
{
	if (machine->boot_tool == BOOT_TOOL_OPENSHIFT)
		return "a Tuned resource whose profile includes the node's present one";
	if (machine->tuned.post_loaded)
		return "the profile that /etc/tuned/post_loaded_profile names";
	return "a tuned profile that includes the active one (tuned-adm active)";
}

struct step_text tuned_latency_text(const struct report *report, const struct fix *fix,
				    long latency_us)
{
	const struct machine *machine = report->machine;
	const char *lines = latency_lines(machine, latency_us);
	struct step_text text = {};

	if (!lines)
		return (struct step_text){
			.by_hand = say("Set force_latency=%ld under [%s], in %s.", latency_us,
				       *machine->tuned.section ? machine->tuned.section : "cpu",
				       say_where_to_edit(machine)),
			.undo_by_hand = "put tuned's force_latency back",
		};
	if (!boot_lines(machine, fix))
		text = activate_child(machine, lines);
	text.by_hand = say("A child of the tuned profile raises its limit to %ld us, and keeps the "
			   "rest of its tuning.",
			   latency_us);
	text.lasts = "tuned keeps the child profile across reboots";
	return text;
}

struct step_text tuned_boot_text(const struct report *report, const struct fix *fix)
{
	const struct step *limit = fix_step(fix, SETTING_DMA_LATENCY);
	const struct machine *machine = report->machine;
	const char *params = say_params(machine, tuned_boot_params(machine, fix));
	const char *lines = boot_lines(machine, fix);
	struct step_text text;

	if (!lines)
		return (struct step_text){
			.by_hand =
				say("tuned adds %s, and would add it again: take it out of the "
				    "[bootloader] section of its profile, or out of the variables "
				    "that it uses.",
				    params),
		};
	if (limit && tuned_limit_is_below(report->idle, limit->value) != NO)
		lines = say_joined(latency_lines(machine, limit->value), " ", lines);
	text = activate_child(machine, lines);
	text.by_hand = say("tuned adds %s, so a child of its profile takes that off.", params);
	return text;
}
