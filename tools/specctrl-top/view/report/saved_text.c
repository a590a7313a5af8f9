// SPDX-License-Identifier: GPL-2.0-only
#include "view/report/saved_text.h"

#include "lib/text.h"
#include "view/fixes/dma_text.h"

static const char *say_unsaved(const struct machine *machine)
{
	struct cpuset unsaved = {};

	for_each_cpu(cpu, &machine->online)
		if (machine->cpus[cpu].unsaved)
			cpuset_add(&unsaved, cpu);
	if (cpuset_empty(&unsaved))
		return NULL;
	return say("The report has no folder for %s.", say_cpus(&unsaved));
}

static const char *say_collect_all(const struct machine *machine)
{
	return say("sos report -k processor.max_cpu_dirs=%d", machine->nr_cpus);
}

static const char *say_since_boot(const struct report *report, int cpu)
{
	double share = idle_share_held_since_boot(report->idle, cpu);

	if (isnan(share))
		return NULL;
	return say("Since boot, %.0f%% of all idle time was spent in states that hold IBRS (%s).",
		   100 * share,
		   say_states(report->idle->machine, idle_states_where(report->idle, cpu, YES)));
}

static const char *say_saved_verdict(const struct machine *machine)
{
	return say("When the report was made, check said \"%s\" on the machine itself.",
		   machine->saved_verdict);
}

static const char *why_limit_is_unknown(const struct machine *machine)
{
	const char *others = dma_other_qos_owners_text(machine);
	const struct dma_latency *dma = &machine->dma;

	if (others)
		return say("The report does not show what limit on wake-up latency is held by %s.",
			   others);
	if (*dma->tuned_profile && !machine->tuned.stopped)
		return say("The latency limit of the tuned profile %s cannot be worked out.",
			   dma->tuned_profile);
	return "tuned was running, and the report has neither its profile nor the limit on wake-up "
	       "latency.";
}

const char *saved_reason_text(const struct report *report)
{
	switch (report->reason.id) {
	case REASON_CPUS_UNSAVED:
		return say_unsaved(report->machine);
	case REASON_LIMIT_UNSAVED:
		return why_limit_is_unknown(report->machine);
	case REASON_HELD_SINCE_BOOT:
		return say("%s No setting in the report explains that.",
			   say_since_boot(report, report->reason.cpu));
	default:
		return say("%s The saved settings do not show why.",
			   say_saved_verdict(report->machine));
	}
}

const char *saved_next_step_text(const struct report *report)
{
	const char *command = "specctrl-top check";

	if (report->machine->live || report->verdict != VERDICT_UNKNOWN)
		return NULL;
	if (report->machine->saved.lscpu_is_translated &&
	    (report->reason.id == REASON_NO_CPUS || report->reason.id == REASON_MODE_UNKNOWN))
		return "This lscpu is translated, and only its English is read. To settle it, run "
		       "this on that machine: LC_ALL=C lscpu; cat /proc/cmdline";
	switch (report->reason.id) {
	case REASON_IN_GUEST: /* its reason names the host */
		return NULL;
	case REASON_SAVED_VERDICT:
		return "Its findings are in sos_commands/specctrl/check.json.";
	case REASON_CPUS_UNSAVED:
		command = say_collect_all(report->machine);
		break;
	default:
		break;
	}
	return say("To settle it, run this as root on that machine: %s", command);
}

const char *saved_cpus_note(const struct report *report)
{
	const char *unsaved = say_unsaved(report->machine);

	if (!unsaved || report->machine->mode != MODE_IBRS ||
	    report->reason.id == REASON_CPUS_UNSAVED)
		return NULL;
	return say("%s To collect them all: %s", unsaved, say_collect_all(report->machine));
}

const char *saved_since_boot_note(const struct report *report)
{
	int cpu = report->nr_findings ? cpuset_first(&report->findings[0]->siblings) :
					cpuset_first(&report->victims);

	if (cpu < 0 || report->machine->mode != MODE_IBRS || !report->idle->smt_active ||
	    report->reason.id == REASON_HELD_SINCE_BOOT)
		return NULL;
	return say_since_boot(report, cpu);
}

const char *saved_verdict_note(const struct report *report)
{
	if (!*report->machine->saved_verdict || report->reason.id == REASON_SAVED_VERDICT)
		return NULL;
	return say("%s See sos_commands/specctrl/check.json.", say_saved_verdict(report->machine));
}

const char *saved_limits_note(const struct report *report)
{
	const struct machine *machine = report->machine;
	const char *unseen = "activity";

	if (machine->live)
		return NULL;
	if (machine->mode == MODE_IBRS && machine->dma.limit_us == LATENCY_UNKNOWN)
		unseen = "activity, the limit in /dev/cpu_dma_latency";
	if (machine->mode == MODE_IBRS)
		unseen = say("%s, short sleeps", unseen);
	return say("These files do not show %s%s: run check on the machine itself.", unseen,
		   report->account.sources[SOURCE_MODULE].on ? " or guests" : ", guests or drift");
}

const char *saved_ssbd_note(const struct report *report)
{
	const struct saved_facts *saved = &report->machine->saved;

	if (!saved->ssbd_for_all && !saved->ssbd_for_seccomp)
		return NULL;
	return say("SSBD is on for %s, and makes loads wait for earlier stores. That can slow a "
		   "thread on any processor. Since Linux 5.16 the default is to leave it to the "
		   "threads that ask.",
		   saved->ssbd_for_all ?
			   "every thread (spec_store_bypass_disable=on)" :
			   "every thread with a seccomp filter, as most containers have "
			   "(spec_store_bypass_disable=seccomp)");
}

const char *saved_stibp_note(const struct report *report)
{
	if (report->machine->live || !(strstr(report->machine->spectre_v2, "STIBP: forced") ||
				       strstr(report->machine->spectre_v2, "STIBP forced")))
		return NULL;
	return "STIBP is on for every thread (spectre_v2_user=on), and limits indirect branch "
	       "prediction. That can slow a thread whether or not IBRS is in use.";
}

/* Under legacy IBRS, idle=poll is the cause of a finding instead. */
const char *saved_polling_note(const struct report *report)
{
	const struct machine *machine = report->machine;

	if (machine->live || machine->mode == MODE_IBRS ||
	    !text_is(machine->boot[BOOT_IDLE].word, "poll") ||
	    (!machine_smt_active(machine) && machine->threads_per_core < 2))
		return NULL;
	return "idle=poll makes an idle CPU spin, which takes a part of the core from a thread on "
	       "its sibling, on any processor.";
}

const char *saved_split_cores_note(const struct report *report)
{
	const struct machine *machine = report->machine;
	struct cpuset split = {};

	for_each_cpu(cpu, &machine->isolated)
		for_each_sibling(sibling, machine, cpu)
			if (report_is_online(report, cpu) && report_is_online(report, sibling) &&
			    !cpuset_has(&machine->isolated, sibling))
				cpuset_add(&split, cpu);
	cpuset_and(&split, &report->victims);
	if (machine->live || cpuset_empty(&split))
		return NULL;
	return say(
		"The isolation of %s leaves out a sibling, so any other work may share the core. "
		"Isolate whole cores.",
		say_cpus(&split));
}
