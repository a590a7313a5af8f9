// SPDX-License-Identifier: GPL-2.0-only
/* A machine's settings, each in a few words: two that read differently are a change. */
#include <stdlib.h>

#include "advise/compose.h"
#include "advise/diff.h"
#include "lib/fail.h"
#include "lib/text.h"

#define NONE "none"

static const char *known(const char *text)
{
	return *text ? text : NULL;
}

static const char *list(struct report *report, const struct cpuset *cpus)
{
	return cpuset_empty(cpus) ? NONE : say_list(report, cpus);
}

static const char *latency(struct report *report, long limit_us)
{
	if (limit_us == LATENCY_UNKNOWN)
		return NULL;
	return limit_us == LATENCY_ANY ? NONE : say(report, "%ld us", limit_us);
}

static const char *processor(struct report *report, const struct machine *machine)
{
	if (machine->amd)
		return "AMD";
	if (machine->model < 0)
		return NULL;
	return machine->model ? say(report, "Intel model %#lx", machine->model) : "other";
}

static const char *kernel(struct report *report, const struct machine *machine)
{
	return known(machine->kernel.release);
}

static const char *parameters(struct report *report, const struct machine *machine)
{
	const char *text = NULL;

	for_each_entry(param, machine->boot)
		text = say_joined(report, text, " ", param->typed);
	return text ?: NONE;
}

static const char *mode(struct report *report, const struct machine *machine)
{
	return machine->mode == MODE_UNKNOWN ? NULL : mode_id(machine->mode);
}

static const char *spectre_v2(struct report *report, const struct machine *machine)
{
	return known(machine->spectre_v2);
}

static const char *smt(struct report *report, const struct machine *machine)
{
	return known(machine->smt_control);
}

static const char *online(struct report *report, const struct machine *machine)
{
	return list(report, &machine->online);
}

static const char *isolated(struct report *report, const struct machine *machine)
{
	return list(report, &machine->isolated);
}

static const char *driver(struct report *report, const struct machine *machine)
{
	return known(machine->driver);
}

static const char *governor(struct report *report, const struct machine *machine)
{
	return known(machine->governor);
}

static const char *states(struct report *report, const struct machine *machine)
{
	return machine->nr_states ? say_states(report, BIT(machine->nr_states) - 1) : NONE;
}

/* "C6 on 2-3; C1E, C6 on 4": CPUs of which @describe says the same are named together. */
static const char *by_cpu(struct report *report, const struct machine *machine,
			  const char *(*describe)(struct report *, const struct cpu *))
{
	const char **words = must_calloc(machine->nr_cpus, sizeof(*words)), *text = NULL;
	struct cpuset left = {};

	for_each_cpu(cpu, &machine->online) {
		words[cpu] = describe(report, &machine->cpus[cpu]) ?: "?";
		if (!text_is(words[cpu], NONE))
			cpuset_add(&left, cpu);
	}
	for_each_cpu(first, &left) {
		struct cpuset same = {};

		for_each_cpu(cpu, &left)
			if (text_is(words[cpu], words[first]))
				cpuset_add(&same, cpu);
		cpuset_remove(&left, &same);
		text = say_joined(report, text, "; ",
				  say(report, "%s on %s", words[first], say_list(report, &same)));
	}
	free(words);
	return text ?: NONE;
}

static const char *disabled_on(struct report *report, const struct cpu *cpu)
{
	if (cpu->unreadable)
		return NULL;
	return cpu->disabled ? say_states(report, cpu->disabled) : NONE;
}

static const char *disabled(struct report *report, const struct machine *machine)
{
	return by_cpu(report, machine, disabled_on);
}

static const char *resume_latency_on(struct report *report, const struct cpu *cpu)
{
	return latency(report, cpu->resume_latency_us);
}

static const char *resume_latency(struct report *report, const struct machine *machine)
{
	return by_cpu(report, machine, resume_latency_on);
}

static const char *dma_latency(struct report *report, const struct machine *machine)
{
	return latency(report, machine->dma.limit_us);
}

static const char *tuned(struct report *report, const struct machine *machine)
{
	return known(machine->dma.tuned_profile) ?: NONE;
}

static const char *remedy(struct report *report, const struct machine *machine)
{
	if (!machine->ibrs_off_module.enabled)
		return machine->ibrs_off_module.loaded ? "disabled" : "not loaded";
	return say(report, "enabled on %s", list(report, &machine->ibrs_off_module.cpus));
}

static const char *sources(struct report *report, const struct machine *machine)
{
	const char *text = NULL;

	for (enum source_id id = 0; id < NR_SOURCES; id++)
		if (report->account.sources[id].on)
			text = say_joined(report, text, ", ", source_name(id));
	return text ?: NONE;
}

static const struct {
	const char *id;
	const char *(*describe)(struct report *report, const struct machine *machine);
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
	{ "tuned-profile", tuned },
	{ "ibrs-off-module", remedy },
	{ "sources", sources },
};

void diff_add_changes(struct diff *diff)
{
	for_each_entry(setting, settings) {
		struct change change = {
			setting->id,
			setting->describe(diff->before, &diff->before->account.machine),
			setting->describe(diff->after, &diff->after->account.machine),
		};

		if (text_is(change.before ?: "", change.after ?: ""))
			continue;
		diff->changes = must_grow(diff->changes, diff->nr_changes, sizeof(change));
		diff->changes[diff->nr_changes++] = change;
	}
}
