// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/settings.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

#define NONE "none"

static const char *known(const char *text)
{
	return *text ? text : NULL;
}

static const char *list(const struct cpuset *cpus)
{
	return cpuset_empty(cpus) ? NONE : say_list(cpus);
}

/* A setting that looks unset may only have been left out of a saved machine. */
static const char *if_saved(const struct report *report, enum unsaved setting, const char *text)
{
	return report->machine->saved.unsaved & BIT(setting) ? NULL : text;
}

static const char *latency(long limit_us)
{
	if (limit_us == LATENCY_UNKNOWN)
		return NULL;
	return limit_us == LATENCY_ANY ? NONE : say("%ld us", limit_us);
}

static const char *processor(const struct report *report)
{
	if (report->machine->amd)
		return "AMD";
	if (report->machine->model < 0)
		return NULL;
	return report->machine->model ? say("Intel model %#lx", report->machine->model) : "other";
}

static const char *kernel(const struct report *report)
{
	return known(report->machine->kernel.release);
}

static const char *parameters(const struct report *report)
{
	const char *text = say_params(report->machine, BIT(NR_BOOT_PARAMS) - 1);

	if (strstr(report->machine->gaps, "/proc/cmdline "))
		return text ? say("%s, and any that sysfs does not show", text) : NULL;
	return text ?: NONE;
}

static const char *mode(const struct report *report)
{
	return report->machine->mode == MODE_UNKNOWN ? NULL : mode_id(report->machine->mode);
}

static const char *spectre_v2(const struct report *report)
{
	return known(report->machine->spectre_v2);
}

static const char *smt(const struct report *report)
{
	return known(report->machine->smt_control);
}

static const char *online(const struct report *report)
{
	return known(say_list(&report->machine->online));
}

static const char *isolated(const struct report *report)
{
	if (cpuset_empty(&report->machine->isolated))
		return if_saved(report, UNSAVED_ISOLATED, NONE);
	return say_list(&report->machine->isolated);
}

static const char *driver(const struct report *report)
{
	return known(report->machine->driver);
}

static const char *governor(const struct report *report)
{
	return known(report->machine->governor);
}

static bool states_are_unread(const struct machine *machine)
{
	return !machine->nr_states && !machine->live && !machine_driver_is(machine, "none");
}

static const char *states(const struct report *report)
{
	const struct machine *machine = report->machine;

	if (states_are_unread(machine))
		return NULL;
	return machine->nr_states ? say_states(machine, BIT(machine->nr_states) - 1) : NONE;
}

/* "C6 on 2-3; C1E, C6 on 4": CPUs of which @describe says the same are named together. */
static const char *by_cpu(const struct machine *machine,
			  const char *(*describe)(const struct machine *, const struct cpu *))
{
	const char **words = must_calloc(machine->nr_cpus, sizeof(*words)), *text = NULL;
	struct cpuset left = {};

	for_each_cpu(cpu, &machine->online) {
		words[cpu] = describe(machine, &machine->cpus[cpu]) ?: "?";
		if (!text_is(words[cpu], NONE))
			cpuset_add(&left, cpu);
	}
	for_each_cpu(first, &left) {
		struct cpuset same = {};

		for_each_cpu(cpu, &left)
			if (text_is(words[cpu], words[first]))
				cpuset_add(&same, cpu);
		cpuset_remove(&left, &same);
		text = say_joined(text, "; ", say("%s on %s", words[first], say_list(&same)));
	}
	free(words);
	return text ?: NONE;
}

static const char *disabled_on(const struct machine *machine, const struct cpu *cpu)
{
	if (cpu->unreadable)
		return NULL;
	return cpu->disabled ? say_states(machine, cpu->disabled) : NONE;
}

static const char *disabled(const struct report *report)
{
	return states_are_unread(report->machine) ? NULL : by_cpu(report->machine, disabled_on);
}

static const char *resume_latency_on(const struct machine *machine, const struct cpu *cpu)
{
	return latency(cpu->resume_latency_us);
}

static const char *resume_latency(const struct report *report)
{
	return if_saved(report, UNSAVED_RESUME_LATENCY, by_cpu(report->machine, resume_latency_on));
}

static const char *dma_latency(const struct report *report)
{
	return latency(report->machine->dma.limit_us);
}

static const char *qos_owners(const struct report *report)
{
	const struct dma_latency *dma = &report->machine->dma;
	const char *text = NULL;

	for (int i = 0; i < dma->nr_qos_owners; i++)
		text = say_joined(text, ", ", dma->qos_owners[i].comm);
	return text ?: dma->limit_us == LATENCY_ANY ? NONE : NULL;
}

static const char *tuned(const struct report *report)
{
	return known(report->machine->dma.tuned_profile) ?: if_saved(report, UNSAVED_TUNED, NONE);
}

static const char *ibrs_off_module(const struct report *report)
{
	if (!report->machine->ibrs_off_module.enabled)
		return report->machine->ibrs_off_module.loaded ?
			       "disabled" :
			       if_saved(report, UNSAVED_MODULES, "not loaded");
	return say("enabled on %s", list(&report->machine->ibrs_off_module.cpus));
}

static const char *sources(const struct report *report)
{
	const char *text = NULL;

	for (enum source_id id = 0; id < NR_SOURCES; id++)
		if (report->account.sources[id].on)
			text = say_joined(text, ", ", source_name(id));
	return text ?: NONE;
}

static const struct {
	const char *id;
	const char *(*describe)(const struct report *report);
} settings[] = {
	{ "processor", processor },
	{ "kernel", kernel },
	{ "boot-parameters", parameters },
	{ "mode", mode },
	{ "spectre-v2", spectre_v2 },
	{ "smt", smt },
	{ "online", online },
	{ "isolated", isolated },
	{ "driver", driver },
	{ "governor", governor },
	{ "states", states },
	{ "disabled-states", disabled },
	{ "resume-latency", resume_latency },
	{ "dma-latency", dma_latency },
	{ "latency-holders", qos_owners },
	{ "tuned-profile", tuned },
	{ "ibrs-off-module", ibrs_off_module },
	{ "sources", sources },
};

bool next_setting(const struct report *report, struct changed_setting *setting)
{
	if (setting->next == ARRAY_SIZE(settings))
		return false;
	setting->id = settings[setting->next].id;
	setting->after = settings[setting->next++].describe(report);
	return true;
}

bool next_changed_setting(const struct report *before, const struct report *after,
			  struct changed_setting *change)
{
	while (next_setting(after, change)) {
		change->before = settings[change->next - 1].describe(before);
		if (!text_is(change->before ?: "", change->after ?: ""))
			return true;
	}
	return false;
}
