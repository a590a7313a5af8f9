// SPDX-License-Identifier: GPL-2.0-only
#include "view/fixes/fix_steps.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "model/spec_ctrl.h"
#include "view/fixes/dma_text.h"
#include "view/fixes/neighbour_fix_text.h"

#define CPU_PATH       "/sys/devices/system/cpu/cpu"
#define SMT_CONTROL    "/sys/devices/system/cpu/smt/control"
#define PARAMETER_PATH "/sys/module/ibrs_off/parameters"
#define UNTIL_REBOOT   "until a reboot"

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

/* A limit that is lifted is back at the kernel's default, so only its owner can bring it back. */
static const char *until_set_again(const struct machine *machine, const struct setting_owner *owner,
				   const char *setting)
{
	switch (owner->who) {
	case OWNER_TUNED:
		return say("until tuned next starts, and sets it again: take %s out of its profile "
			   "%s",
			   setting, machine->dma.tuned_profile);
	case OWNER_CRIO:
		return "until CRI-O sets it again, for a pod that starts: take the annotation "
		       "cpu-c-states.crio.io off the pod, or raise its max_latency";
	case OWNER_UDEV:
		return say("until a reboot or a hotplug, when udev sets it again: change %s",
			   owner->file);
	default:
		return say("until whatever set it does so again: look for %s in boot scripts and "
			   "units",
			   setting);
	}
}

/* No fix that was kept before has this one's first CPU, so the file is this one's alone. */
static void keep_disabled(struct step_text *text, const struct fix *fix, const struct step *step)
{
	const char *file = say("/etc/tmpfiles.d/specctrl-cpu%d-state%d.conf",
			       cpuset_first(&fix->cpus), step->which);

	text->keep_command =
		say("%s > %s",
		    for_each(fix, say("echo \"w " CPU_PATH "%s/cpuidle/state%d/disable - - - - 1\"",
				      each(fix), step->which)),
		    file);
	text->undo_command = say("%s; rm -f %s", text->undo_command, file);
}

static struct step_text disable_state(const struct machine *machine, const struct fix *fix,
				      const struct step *step)
{
	const char *file = say("cpuidle/state%d/disable", step->which);
	struct step_text text = {
		write_limit(fix, step->value ? "1" : "0", file),
		write_limit(fix, step->was ? "1" : "0", file),
	};

	if (step->value) {
		text.price = "without POLL, the shortest sleeps take about 2 us longer to end";
		text.lasts = UNTIL_REBOOT;
		keep_disabled(&text, fix, step);
	} else if (machine->states[step->which].off_by_default ||
		   machine->boot[BOOT_STATES_OFF].number & BIT(step->which)) {
		text.lasts = "until a reboot, when the kernel disables the state again";
	} else {
		text.lasts = until_set_again(machine, &machine->disable_owner,
					     machine->disable_owner.who ?
						     file :
						     say("cpupower idle-set or %s", file));
	}
	return text;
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

static struct step_text bring_online(const struct machine *machine, const struct fix *fix,
				     const struct step *step)
{
	const char *params = say_params(machine, BIT(BOOT_NOSMT) | BIT(BOOT_MAXCPUS));

	return (struct step_text){
		write_online(machine, fix, step->value),
		write_online(machine, fix, step->was),
		.lasts = params ? say(UNTIL_REBOOT ", unless you take %s off the command line",
				      params) :
				  "until whatever took it offline does so again",
	};
}

/* The module has one list of CPUs, so each finding's command must hold those of the others. */
static void add_cpus_of_like_fixes(struct cpuset *cpus, const struct report *report)
{
	for (size_t i = 0; i < report->nr_findings; i++) {
		const struct finding *finding = report->findings[i];

		for (size_t j = 0; j < finding->nr_fixes; j++)
			if (fix_step(&finding->fixes[j], SETTING_IBRS_OFF_MODULE))
				cpuset_or(cpus, &finding->fixes[j].cpus);
	}
}

static struct step_text cover_cpus(const struct report *report, const struct fix *fix)
{
	const struct ibrs_off_module *module = &report->machine->ibrs_off_module;
	struct step_text text = { .lasts = UNTIL_REBOOT };
	struct cpuset cpus = fix->cpus;
	const char *name, *forget;

	add_cpus_of_like_fixes(&cpus, report);
	if (module->enabled)
		cpuset_or(&cpus, &module->cpus);
	/* modprobe reads its files in order, and the last wins. A later fix covers more CPUs. */
	name = say("specctrl-ibrs_off-%04d-cpus.conf", cpuset_count(&cpus));
	text.keep_command = say("echo options ibrs_off cpus=%s > /etc/modprobe.d/%s; "
				"echo ibrs_off > /etc/modules-load.d/%s",
				say_list(&cpus), name, name);
	forget = say("rm -f /etc/modprobe.d/%s /etc/modules-load.d/%s", name, name);
	if (!module->loaded) {
		text.command = say("modprobe ibrs_off cpus=%s", say_list(&cpus));
		text.undo_command = say("rmmod ibrs_off; %s", forget);
		text.by_hand = say("The module must be installed for this kernel, by the "
				   "specctrl-dkms package or make modules_install%s.",
				   report->machine->kernel.wants_signed_modules ?
					   ", and signed with a key that the kernel trusts" :
					   "");
		return text;
	}
	text.command = say("echo %s > " PARAMETER_PATH "/cpus", say_list(&cpus));
	text.undo_command = say("echo %s > " PARAMETER_PATH "/cpus; %s", say_list(&module->cpus),
				forget);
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
		return disable_state(machine, fix, step);
	case SETTING_RESUME_LATENCY:
		return (struct step_text){
			write_resume_latency(fix, step->value),
			write_resume_latency(fix, step->was),
			.lasts = until_set_again(machine, &machine->resume_latency_owner,
						 "pm_qos_resume_latency_us"),
		};
	case SETTING_ONLINE:
		return bring_online(machine, fix, step);
	case SETTING_IBRS_OFF_MODULE:
		return cover_cpus(report, fix);
	case SETTING_REGISTER:
		return (struct step_text){
			for_each(fix, say("wrmsr -p %s %#x %#lx", each(fix), MSR_SPEC_CTRL,
					  step->value)),
			.undo_by_hand =
				"none is needed: this is the value that the kernel believes is "
				"there",
		};
	case SETTING_DMA_LATENCY:
		return dma_step_text(report, fix, step);
	case SETTING_AFFINITY:
		return (struct step_text){ .undo_by_hand = "move it back" };
	case SETTING_FIRMWARE_MWAIT:
	case SETTING_FIRMWARE_C6:
		return (struct step_text){ .undo_by_hand =
						   "turn it off again in the firmware's setup" };
	default:
		return neighbour_step_text(report, fix, step);
	}
}
