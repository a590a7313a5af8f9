// SPDX-License-Identifier: GPL-2.0-only
#include "view/fix_steps.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "model/spec_ctrl.h"
#include "view/dma_text.h"
#include "view/neighbour_text.h"

#define CPU_PATH       "/sys/devices/system/cpu/cpu"
#define SMT_CONTROL    "/sys/devices/system/cpu/smt/control"
#define PARAMETER_PATH "/sys/module/ibrs_off/parameters"

/* How a command that for_each() will wrap names its CPU. */
static const char *each(const struct fix *fix)
{
	return cpuset_count(&fix->cpus) == 1 ? say_list(&fix->cpus) : "$c";
}

static const char *for_each(const struct fix *fix, const char *command)
{
	char *words;
	size_t size;
	FILE *out;

	if (cpuset_count(&fix->cpus) == 1)
		return command;
	out = must(open_memstream(&words, &size));
	for (int first, last = -1; (first = cpuset_next(&fix->cpus, last)) >= 0;) {
		last = cpuset_run_end(&fix->cpus, first);
		if (last > first + 3)
			fprintf(out, " $(seq %d %d)", first, last);
		else
			fprintf(out, " %d", last = first);
	}
	fclose(out);
	command = say("for c in%s; do %s; done", words, command);
	free(words);
	return command;
}

/* A CPU heeds a new limit only at its next sleep, so it is woken too. */
static const char *write_limit(const struct fix *fix, const char *value, const char *file)
{
	return for_each(fix, say("echo %s > " CPU_PATH "%s/%s; taskset -c %s true", value,
				 each(fix), file, each(fix)));
}

static struct step_text disable_state(const struct fix *fix, const struct step *step)
{
	const char *file = say("cpuidle/state%d/disable", step->which);

	return (struct step_text){
		write_limit(fix, step->value ? "1" : "0", file),
		write_limit(fix, step->was ? "1" : "0", file),
		.price = step->value ?
				 "without POLL, the shortest sleeps take about 2 us longer to end" :
				 NULL,
	};
}

/* The file has it the other way round: "n/a" allows no latency, and 0 allows any. */
static const char *write_resume_latency(const struct fix *fix, long limit_us)
{
	return write_limit(fix,
			   limit_us ? say("%ld", limit_us == LATENCY_ANY ? 0 : limit_us) : "n/a",
			   "power/pm_qos_resume_latency_us");
}

static const char *write_online(const struct machine *machine, const struct fix *fix, bool online)
{
	if (text_is(machine->smt_control, "off"))
		return online ? "echo on > " SMT_CONTROL : "echo off > " SMT_CONTROL;
	return for_each(fix, say("echo %d > " CPU_PATH "%s/online", online, each(fix)));
}

static struct step_text cover_cpus(const struct ibrs_off_module *module, const struct fix *fix)
{
	struct cpuset cpus = fix->cpus;
	struct step_text text;

	if (!module->loaded)
		return (struct step_text){ say("modprobe ibrs_off cpus=%s", say_list(&cpus)),
					   "rmmod ibrs_off" };
	if (module->enabled)
		cpuset_or(&cpus, &module->cpus);
	text = (struct step_text){
		say("echo %s > " PARAMETER_PATH "/cpus", say_list(&cpus)),
		say("echo %s > " PARAMETER_PATH "/cpus", say_list(&module->cpus)),
	};
	if (!module->enabled) {
		text.command = say("%s; echo Y > " PARAMETER_PATH "/enabled", text.command);
		text.undo_command = say("echo N > " PARAMETER_PATH "/enabled; %s",
					text.undo_command);
	}
	return text;
}

struct step_text step_text(const struct report *report, const struct fix *fix,
			   const struct step *step)
{
	const struct machine *machine = report->machine;

	switch (step->setting) {
	case SETTING_STATE_DISABLED:
		return disable_state(fix, step);
	case SETTING_RESUME_LATENCY:
		return (struct step_text){ write_resume_latency(fix, step->value),
					   write_resume_latency(fix, step->was) };
	case SETTING_ONLINE:
		return (struct step_text){ write_online(machine, fix, step->value),
					   write_online(machine, fix, step->was) };
	case SETTING_IBRS_OFF_MODULE:
		return cover_cpus(&machine->ibrs_off_module, fix);
	case SETTING_REGISTER:
		return (struct step_text){
			for_each(fix, say("wrmsr -p %s %#x %#lx", each(fix), MSR_SPEC_CTRL,
					  step->value)),
			.undo_by_hand =
				"none is needed: this is the value that the kernel believes is "
				"there",
		};
	case SETTING_DMA_LATENCY:
		return dma_step_text(machine, step->value);
	case SETTING_AFFINITY:
		return (struct step_text){
			say("taskset -pc %s %d", say_list(&fix->cpus), step->which),
			.undo_by_hand = say("taskset -pc LIST %d, with the list that the command "
					    "printed first",
					    step->which),
		};
	case SETTING_PLACEMENT:
	case SETTING_CPUSET:
	case SETTING_CPU_MAX:
		return neighbour_step_text(report, fix, step);
	case SETTING_FIRMWARE_MWAIT:
	case SETTING_FIRMWARE_C6:
		return (struct step_text){ .undo_by_hand =
						   "turn it off again in the firmware's setup" };
	default:
		return (struct step_text){};
	}
}

const char *boot_params_added(const struct fix *fix)
{
	const char *words = NULL;

	for (const struct step *step = fix->steps; step < fix->steps + fix->nr_steps; step++) {
		if (step->setting != SETTING_BOOT_ADD)
			continue;
		if (step->which == BOOT_RETBLEED)
			words = say_joined(words, " ", "retbleed=stuff");
		else
			words = say_joined(words, " ",
					   say("intel_idle.%s=%ld",
					       step->which == BOOT_IBRS_OFF ? "ibrs_off" :
									      "max_cstate",
					       step->value));
	}
	return words;
}
