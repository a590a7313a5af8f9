// SPDX-License-Identifier: GPL-2.0-only
#include "probe/tuned/cpu_plugin.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/text.h"

#define MAX_INSTANCES 64
#define RESUME_KEY    "pm_qos_resume_latency_us"

#define UNRESOLVED (-2L) /* the next alternative is tried */
#define POLL_ONLY  (-3L) /* "n/a" */

struct instance {
	const char *name;
	struct json_object *section;
	long priority;
	enum answer applies;
};

static bool to_integer(char *text, long *value)
{
	char *end;

	*value = strtol(text, &end, 10);
	return end > text && !*text_trim(end);
}

static long state_latency(const struct machine *machine, bool by_name, char *which)
{
	long id = -1;

	if (!by_name && !to_integer(which, &id))
		return UNRESOLVED;
	if (!machine->nr_states && !machine_driver_is(machine, "none"))
		return id == 1 || text_is(which, "C1") ? C1_LATENCY_US : LATENCY_UNKNOWN;
	for (int state = 0; state < machine->nr_states; state++) {
		const char *name = machine->states[state].name;

		if (by_name ? text_is(name, which) : state == id)
			return machine->states[state].latency_us;
		if (by_name && text_is(name, "?"))
			return LATENCY_UNKNOWN;
	}
	return UNRESOLVED;
}

static long parse_alternative(const struct machine *machine, char *text, bool per_cpu)
{
	static const struct {
		const char *prefix;
		bool by_name, no_zero;
	} forms[] = {
		{ "cstate.id:" },
		{ "cstate.id_no_zero:", .no_zero = true },
		{ "cstate.name:", .by_name = true },
		{ "cstate.name_no_zero:", .by_name = true, .no_zero = true },
	};
	long latency;

	if (has_unknown_part(text))
		return LATENCY_UNKNOWN;
	if (to_integer(text, &latency))
		return latency < 0 || latency > INT32_MAX ? LATENCY_UNKNOWN : latency;
	if (text_is(text, "none") || text_is(text, "None"))
		return LATENCY_ANY;
	if (per_cpu && text_is(text, "n/a"))
		return POLL_ONLY;

	for_each_entry(form, forms) {
		if (!text_after(text, form->prefix))
			continue;
		latency = state_latency(machine, form->by_name, text + strlen(form->prefix));
		return !latency && form->no_zero ? UNRESOLVED : latency;
	}
	return UNRESOLVED;
}

/* Of "cstate.name:C1|10", the first alternative that resolves wins. */
static long parse_latency(const struct profile *profile, const char *value, bool per_cpu)
{
	struct expansion expansion;
	char *rest = expand(&profile->expander, value, &expansion);
	long latency = UNRESOLVED;

	while (rest && latency == UNRESOLVED)
		latency = parse_alternative(profile->expander.machine, strsep(&rest, "|"), per_cpu);
	/* In a CPU's own file, 0 means no limit. */
	if (latency == UNRESOLVED || (per_cpu && !latency))
		return LATENCY_ANY;
	return latency == POLL_ONLY ? 0 : latency;
}

static enum answer section_applies(const struct profile *profile, struct json_object *section)
{
	static const char *const keys[] = {
		[SUBJECT_CPUINFO] = "cpuinfo_regex", [SUBJECT_UNAME] = "uname_regex"
	};
	const struct expander *expander = &profile->expander;
	enum answer applies = answer(section_switch(section, "enabled", true));

	for (int subject = 0; subject < ARRAY_SIZE(keys) && applies != NO; subject++) {
		const char *pattern = keys[subject] ? ini_get(section, keys[subject]) : NULL;
		struct expansion expansion;
		enum answer found;

		if (!pattern)
			continue;
		found = match_machine(expand(expander, pattern, &expansion), subject,
				      expander->machine, expander->root);
		if (found != YES)
			applies = found;
	}
	return applies;
}

/* Lists the cpu instances in the order in which tuned makes them. Returns -1 for too many. */
static int list_instances(const struct profile *profile, long default_priority,
			  struct instance instances[MAX_INSTANCES])
{
	int count = 0;

	json_object_object_foreach(profile->sections, name, section) {
		const char *priority = ini_get(section, "priority");
		struct instance instance = { name, section,
					     priority ? strtol(priority, NULL, 10) :
							default_priority };
		int at = count;

		if (!text_is(ini_get(section, "type") ?: name, "cpu"))
			continue;
		instance.applies = section_applies(profile, section);
		if (instance.applies == NO)
			continue;
		if (count++ == MAX_INSTANCES)
			return -1;
		for (; at && instances[at - 1].priority > instance.priority; at--)
			instances[at] = instances[at - 1];
		instances[at] = instance;
	}
	return count;
}

/* Narrows @cpus to those that match devices=, whose wildcards may be negated with '!'. */
static bool match_devices(const struct profile *profile, struct json_object *section,
			  struct cpuset *cpus)
{
	struct cpuset matched[2] = {}; /* by the positive rules, and by the negative ones */
	struct expansion expansion;
	char *rest = expand(&profile->expander, ini_get(section, "devices") ?: "*", &expansion);
	bool any_positive = false;

	if (has_unknown_part(rest) || ini_get(section, "devices_udev_regex"))
		return false;
	for (const char *rule; (rule = strtok_r(NULL, ", \t\n", &rest));) {
		bool negative = *rule == '!';

		any_positive |= !negative;
		for_each_cpu(cpu, cpus) {
			char device[16];

			snprintf(device, sizeof(device), "cpu%d", cpu);
			if (!fnmatch(rule + negative, device, 0))
				cpuset_add(&matched[negative], cpu);
		}
	}
	if (any_positive)
		cpuset_and(cpus, &matched[false]);
	cpuset_remove(cpus, &matched[true]);
	return true;
}

/* The limit that @section would set as the first instance, which alone may set one. */
static long global_limit(const struct profile *profile, struct json_object *section,
			 enum answer dynamic_tuning, bool *dynamic)
{
	const struct machine *machine = profile->expander.machine;
	const char *forced = ini_get(section, "force_latency");
	struct cpuset cpus = machine->present;
	bool matched = match_devices(profile, section, &cpus);
	long limit = LATENCY_ANY;

	if (matched && cpuset_empty(&cpus) && !cpuset_empty(&machine->present))
		return LATENCY_ANY;
	if (forced) {
		limit = parse_latency(profile, forced, false);
	} else if (!ini_get(section, RESUME_KEY) && dynamic_tuning != NO) {
		*dynamic = true;
		limit = MIN(parse_latency(profile, ini_get(section, "latency_low") ?: "100", false),
			    parse_latency(profile, ini_get(section, "latency_high") ?: "1000",
					  false));
		matched &= dynamic_tuning == YES;
	}
	return matched || limit == LATENCY_ANY ? limit : LATENCY_UNKNOWN;
}

static void apply_global(struct machine *machine, const struct profile *profile,
			 const struct instance *instances, int count, enum answer dynamic_tuning)
{
	struct tuned_setup *tuned = &machine->tuned;
	long *limit = &machine->dma.tuned_limit_us;
	const char *devices;

	*limit = count < 0 ? LATENCY_UNKNOWN : LATENCY_ANY;
	if (count <= 0)
		return;
	*limit = global_limit(profile, instances->section, dynamic_tuning, &tuned->dynamic);

	/* Where an instance may or may not apply, whichever would take its place has to agree. */
	for (int i = 0; i < count && instances[i].applies == UNKNOWN; i++)
		if (*limit != (i + 1 == count ? LATENCY_ANY :
						global_limit(profile, instances[i + 1].section,
							     dynamic_tuning, &tuned->dynamic)))
			*limit = LATENCY_UNKNOWN;

	devices = ini_get(instances->section, "devices") ?: "*";
	tuned->post_loaded = ini_get(instances->section, POST_LOADED_KEY);
	if (strlen(devices) < sizeof(tuned->devices))
		text_set(tuned->section, instances->name);
	text_set(tuned->devices, text_is(devices, "*") ? "" : devices);
}

/* Each CPU belongs to the first instance that matches it. Its own file, if it has one, decides. */
static void apply_per_cpu(struct machine *machine, const struct profile *profile,
			  const struct instance *instances, int count)
{
	struct cpuset unassigned = machine->online;
	bool sure = true;

	for (int i = 0; i < count; i++) {
		const char *value = ini_get(instances[i].section, RESUME_KEY);
		long limit = value ? parse_latency(profile, value, true) : LATENCY_ANY;
		struct cpuset cpus = unassigned;

		if (match_devices(profile, instances[i].section, &cpus) &&
		    instances[i].applies == YES)
			cpuset_remove(&unassigned, &cpus);
		else
			sure = false;
		if (limit == LATENCY_ANY)
			continue;

		machine->resume_latency_owner.who = OWNER_TUNED;
		for_each_cpu(cpu, &cpus)
			if (!machine->live && !root_type(profile->expander.root,
							 CPU_DIR "/cpu%d/power/" RESUME_KEY, cpu))
				machine->cpus[cpu].resume_latency_us = sure ? limit :
									      LATENCY_UNKNOWN;
	}
}

void cpu_plugin_apply(struct machine *machine, const struct profile *profile,
		      const struct daemon_settings *settings)
{
	struct instance instances[MAX_INSTANCES];
	int count = list_instances(profile, settings->default_priority, instances);

	apply_global(machine, profile, instances, count, settings->dynamic_tuning);
	apply_per_cpu(machine, profile, instances, count);
}
