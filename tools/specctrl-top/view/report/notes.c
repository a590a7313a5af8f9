// SPDX-License-Identifier: GPL-2.0-only
/* What a report says besides its findings: what looks alike, and what it could not see. */
#include "model/shared_cores.h"
#include "view/report/history_text.h"
#include "view/report/saved_text.h"
#include "view/words/sharing_text.h"
#include "view/words/sleeps_text.h"
#include "view/report/report_text.h"
#include "view/report/workload_text.h"

static const char *sharing_has_a_cost(const struct report *report)
{
	for (size_t i = 0; i < report->nr_findings; i++)
		if (report->findings[i]->id == FINDING_BUSY_SIBLING)
			return "These are times, not costs: how much a busy sibling slows a thread "
			       "depends on both programs.";
	return NULL;
}

static const char *busy_sibling(const struct report *report)
{
	const char *text;

	if (report->workload && !report->seeks_victims)
		return sharing_has_a_cost(report);
	text = busy_siblings_text(report);
	if (!text)
		return NULL;
	return say("%s That can slow both%s.", text,
		   report->workload ? "" : "; -p PID or --threads names a thread's neighbours");
}

static const char *why_ibrs_off_does_nothing(const struct report *report)
{
	const struct machine *machine = report->machine;
	const struct kernel_family *upgrade = report->idle->family->upgrade;

	if (idle_has_ibrs_off(report->idle) == NO)
		return say("this kernel has no such parameter%s",
			   upgrade ? say(" (it came with %s)", upgrade->name) : "");
	if (machine->mode != MODE_IBRS)
		return "the kernel does not use legacy IBRS";
	if (params_against_intel_idle(machine))
		return say("%s keeps intel_idle from loading",
			   say_params(machine, params_against_intel_idle(machine)));
	if (*machine->driver && !machine_driver_is(machine, "intel_idle"))
		return "intel_idle is not running";
	if (machine->nr_states > 1 && !(idle_state_paths(machine, 1) & NATIVE_PATHS))
		return "it does not cover the states that intel_idle takes from ACPI";
	return NULL;
}

static const char *ibrs_off_without_effect(const struct report *report)
{
	const struct boot_param *param = &report->machine->boot[BOOT_IBRS_OFF];
	const char *why = why_ibrs_off_does_nothing(report);

	if (!param->number || report->machine->mode == MODE_UNKNOWN || !why)
		return NULL;
	return say("%s is on the command line but has no effect: %s.", param->typed, why);
}

static const char *max_cstate_without_effect(const struct report *report)
{
	const struct machine *machine = report->machine;
	const struct boot_param *param = &machine->boot[BOOT_PROCESSOR_MAX_CSTATE];

	if (!param->given || !machine_driver_is(machine, "intel_idle") ||
	    machine->mode != MODE_IBRS)
		return NULL;
	return say(
		"%s is on the command line but has no effect: it is for acpi_idle, and intel_idle "
		"is running.",
		param->typed);
}

static const char *tuned_profile(const struct report *report)
{
	const struct machine *machine = report->machine;

	if (!*machine->dma.tuned_profile || machine->mode != MODE_IBRS)
		return NULL;
	if (machine->tuned.stopped)
		return say("The tuned profile %s is chosen, but tuned is not running.",
			   machine->dma.tuned_profile);
	if (machine->tuned.dynamic && machine->dma.tuned_limit_us != LATENCY_UNKNOWN &&
	    machine->dma.tuned_limit_us != LATENCY_ANY)
		return say("The active tuned profile is %s. Its dynamic tuning limits wake-up "
			   "latency to %ld us under load.",
			   machine->dma.tuned_profile, machine->dma.tuned_limit_us);
	return say("The active tuned profile is %s.", machine->dma.tuned_profile);
}

static const char *in_guest(const struct report *report)
{
	return report->machine->guest == YES ? "This is a virtual machine: the host must be "
					       "checked too, as its CPUs are the "
					       "real siblings." :
					       NULL;
}

/* The first CPU on which a guest ran that was not sampled, or -1. */
static int with_unsampled_guest(const struct report *report)
{
	for_each_cpu(cpu, &report->shown)
		if (report->account.cpus[cpu].guest.unsampled)
			return cpu;
	return -1;
}

static const char *guest_ibrs_harmless(const struct report *report)
{
	if (guest_ibrs_slows(&report->account))
		return NULL;
	for_each_cpu(cpu, &report->shown) {
		const struct guest_time *guest = &report->account.cpus[cpu].guest;

		if (over_threshold(report, guest->ibrs) == YES)
			return say("CPU %d runs %s (sampled). That is harmless with eIBRS or "
				   "AutoIBRS, as here.",
				   cpu, say_vcpu(&guest->vcpu));
	}
	if (with_unsampled_guest(report) < 0)
		return NULL;
	return "KVM guests are running. Their IBRS was not sampled, but is harmless here, as this "
	       "processor has no legacy IBRS.";
}

static const char *guests_unsampled(const struct report *report)
{
	const char *hint = report->account.sources[SOURCE_KVM].hint;
	int cpu = with_unsampled_guest(report);

	if (!guest_ibrs_slows(&report->account))
		return NULL;
	if (*hint || cpu < 0)
		return hint;
	return say("A KVM guest ran on CPU %d before sampling began, which is at the first refresh "
		   "that finds one.",
		   cpu);
}

static const char *missing_files(const struct report *report)
{
	return *report->machine->gaps ? say("Could not read: %s.", report->machine->gaps) : NULL;
}

/* Where the kernel has said that it does not use legacy IBRS, no other file matters. */
static bool files_are_moot(const struct report *report)
{
	return report->reason.id == REASON_NOT_LEGACY && *report->machine->spectre_v2;
}

static const char *unknown_pairing(const struct report *report)
{
	if (cpuset_empty(&report->idle->unpaired) || report->machine->mode != MODE_IBRS)
		return NULL;
	return say(
		"The pairing of offline %s is unknown: sysfs does not show it; BPF or the module "
		"does.",
		say_cpus(&report->idle->unpaired));
}

static const char *dma_latency_unread(const struct report *report)
{
	const struct machine *machine = report->machine;

	if (machine->mode != MODE_IBRS || !machine->live || report->verdict == VERDICT_CLEAR ||
	    machine->dma.limit_us != LATENCY_UNKNOWN)
		return NULL;
	return "/dev/cpu_dma_latency could not be read, so a limit held there may be a cause too: "
	       "run as root.";
}

static const char *release_unread(const struct report *report)
{
	if (*report->machine->kernel.release || report->verdict != VERDICT_AT_RISK ||
	    report->machine->mode != MODE_IBRS)
		return NULL;
	return "The kernel's release was not read, so it is taken to idle as most do. RHEL 7.9, "
	       "8.10 and 9.4 to 9.6 clear IBRS in more states; uname -r would settle it.";
}

static const char *no_bpf(const struct report *report)
{
	return report->account.sources[SOURCE_BPF].hint;
}

/*
 * Attaching a tracer interrupts every CPU. That is noted only if CPUs are isolated, or if the
 * tracer of a running export could not be shared.
 */
static const char *own_tracer(const struct report *report)
{
	const struct source_status *bpf = &report->account.sources[SOURCE_BPF];
	const char *text = "This run attached a tracer of its own, which interrupts every CPU some "
			   "dozens of times";

	if (bpf->on && bpf->attachment == ATTACHED_BESIDE_ANOTHER)
		return say("%s: that of another specctrl-top does not cover these CPUs, or is of "
			   "another version.",
			   text);
	if (bpf->on && bpf->attachment == ATTACHED_ALONE &&
	    !cpuset_empty(&report->machine->isolated))
		return say("%s. While specctrl-top export runs, root's later runs use its tracer "
			   "instead.",
			   text);
	return NULL;
}

static const char *no_module(const struct report *report)
{
	return report->account.sources[SOURCE_MODULE].hint;
}

/*
 * Under legacy IBRS each entry to the kernel writes the register anew, so drift cannot last. And
 * where the processor has no IBRS of either kind, there is no such bit to drift.
 */
static bool drift_is_moot(const struct report *report)
{
	const struct machine *machine = report->machine;

	/* A culprit has been found, and no drift would acquit it. */
	if (report->workload && report->headline.noisy == YES)
		return true;
	return machine->mode == MODE_IBRS ||
	       (machine->mode == MODE_NONE && machine->has_eibrs == NO &&
		report->account.has_legacy_ibrs == NO);
}

/* The workload's own sentence tells of the hypervisor. */
static bool guest_is_told(const struct report *report)
{
	return report->workload && !ibrs_is_in_play(report);
}

/* The kernel's variables are all about IBRS. */
static bool variables_are_moot(const struct report *report)
{
	return report->account.sources[SOURCE_BPF].on && !ibrs_is_in_play(report);
}

static const struct {
	const char *id;
	const char *(*write)(const struct report *report);
	bool (*is_moot)(const struct report *report); /* true, but of no consequence here */
} notes[] = {
	{ "part-of-recording", history_part_note },
	{ "recording-lost", history_loss_note },
	{ "no-effect", ibrs_off_without_effect },
	{ "no-effect", max_cstate_without_effect },
	{ "busy-sibling", busy_sibling },
	{ "ssbd-setting", saved_ssbd_note },
	{ "stibp-setting", saved_stibp_note },
	{ "idle-poll", saved_polling_note },
	{ "split-cores", saved_split_cores_note },
	{ "tuned-profile", tuned_profile },
	{ "guest", in_guest, guest_is_told },
	{ "guest-ibrs-harmless", guest_ibrs_harmless },
	{ "guests-unsampled", guests_unsampled },
	{ "missing-files", missing_files, files_are_moot },
	{ "missing-cpus", saved_cpus_note },
	{ "since-boot", saved_since_boot_note },
	{ "saved-verdict", saved_verdict_note },
	{ "saved-tree", saved_limits_note },
	{ "release-unread", release_unread },
	{ "unknown-pairing", unknown_pairing },
	{ "dma-latency-unread", dma_latency_unread },
	{ "no-bpf", no_bpf, variables_are_moot },
	{ "own-tracer", own_tracer },
	{ "no-thread-tracer", workload_untraced_text },
	{ "threads-unrecorded", workload_narrowed_text },
	{ "lost-waits", workload_lost_waits_text },
	{ "no-sleep-tracer", sleeps_untraced_text },
	{ "lost-sleeps", sleeps_lost_text },
	{ "no-module", no_module, drift_is_moot },
};

bool next_note(const struct report *report, struct note *note)
{
	while (note->next < ARRAY_SIZE(notes)) {
		int at = note->next++;

		if (!note->include_irrelevant && notes[at].is_moot && notes[at].is_moot(report))
			continue;
		note->id = notes[at].id;
		note->text = notes[at].write(report);
		if (note->text && *note->text)
			return true;
	}
	return false;
}
