// SPDX-License-Identifier: GPL-2.0-only
/* The verdict's reason, in a sentence. */
#include "view/report/saved_text.h"
#include "view/report/history_text.h"
#include "view/report/report_text.h"

static const char *why_not_legacy(const struct machine *machine)
{
	if (machine->mode == MODE_EIBRS || machine->mode == MODE_AUTOIBRS)
		return say("IBRS is not the cause: this processor has %s, which does not slow a "
			   "sibling.",
			   machine->mode == MODE_EIBRS ? "enhanced IBRS (eIBRS)" :
							 "automatic IBRS (AutoIBRS)");
	return strcasestr(machine->spectre_v2, "retpoline") ?
		       "IBRS is not in use; the kernel uses retpolines." :
		       "IBRS is not in use.";
}

static const char *why_states_clear(const struct report *report)
{
	const char *states = say_states(report->idle->machine, report->reason.states);

	if (report->reason.states == BIT(STATE_DEFAULT))
		states = say("the kernel's %s loop", states);
	if (!report->account.ns)
		return say("As far as the settings show, idle siblings can clear IBRS in %s.",
			   states);
	return say("Idle siblings clear IBRS in %s; at most %.1f%% of the time was exposed.",
		   states, 100 * report->reason.ns.max / report->account.ns);
}

static const char *why_family_unknown(const struct report *report)
{
	const char *release = report->machine->kernel.release;

	return say("%s may clear IBRS in %s, and that was not observed.",
		   *release ? say("The kernel, %s,", release) :
			      "The kernel, whose release was not read,",
		   say_states(report->idle->machine, report->reason.states));
}

static const char *reason_text(const struct report *report)
{
	const struct machine *machine = report->machine;
	const char *share = say_share(report, report->reason.ns);
	int cpu = report->reason.cpu;

	switch (report->reason.id) {
	case REASON_FINDING:
		return finding_text(report, report->findings[0]).text;
	case REASON_SEVERAL_CAUSES:
		return say("%s was exposed for %s of the time, by several causes together.",
			   say_who(report, say("CPU %d", cpu)), share);
	case REASON_MODE_UNKNOWN:
		return *machine->spectre_v2 ?
			       say("This mitigation is not one that specctrl knows: \"%s\".",
				   machine->spectre_v2) :
			       "The kernel's Spectre v2 mitigation could not be read.";
	case REASON_NO_CPUS:
		return cpuset_empty(&machine->online) ? "The machine's CPUs could not be read." :
							"None of the chosen CPUs is online.";
	case REASON_NO_THREADS:
		return "No thread of the workload was found on the chosen CPUs.";
	case REASON_IN_GUEST:
		return "This is a guest under legacy IBRS, and the host decides what its real "
		       "siblings do: run specctrl-top check on the host.";
	case REASON_PAIRING_UNKNOWN:
		return say("Which CPUs share a core with CPU %d could not be read.", cpu);
	case REASON_OFFLINE_UNKNOWN:
		return say("CPU %d may have an offline sibling that holds IBRS.", cpu);
	case REASON_HOTPLUG:
		return say(
			"CPU %d came online or went offline, so the exposure on its core is known "
			"only to be %s of the time.",
			cpu, share);
	case REASON_BOUNDS:
		if (cpu < 0)
			return "What was recorded shows no harm, but its gaps may hide some.";
		return say("%s was exposed for %s of the time, which straddles the threshold%s.",
			   say_who(report, say("CPU %d", cpu)), share,
			   over_threshold(report, report->reason.ns) == NO && report->by_minute ?
				   " in some minutes" :
				   "");
	case REASON_FILES_MISSING:
		return "The files that would show whether an idle CPU can clear IBRS could not be "
		       "read.";
	case REASON_FAMILY_UNKNOWN:
		return why_family_unknown(report);
	case REASON_GOVERNOR_UNKNOWN:
		return say("CPU %d has a latency limit that only POLL meets, and this kernel's "
			   "governor may use that state although it is disabled.",
			   cpu);
	case REASON_CPUS_UNLISTED:
		return "The list of present CPUs could not be read, so a sibling may be missing.";
	case REASON_CPUS_UNSAVED:
	case REASON_LIMIT_UNSAVED:
	case REASON_HELD_SINCE_BOOT:
	case REASON_SAVED_VERDICT:
		return saved_reason_text(report);
	case REASON_LIMIT_UNREAD:
		return "No CPU was seen in a state that clears IBRS, and only root can read the "
		       "limit in /dev/cpu_dma_latency.";
	case REASON_GUEST_UNSAMPLED:
		return say(
			"CPU %d ran beside a KVM guest for up to %s of the time, and the guest's "
			"IBRS was not sampled throughout.",
			cpu, say_share(report, span_exactly(report->reason.ns.max)));
	case REASON_GUEST_BOUNDS:
		return say(
			"By the samples at its exits, CPU %d ran beside a KVM guest's IBRS for %s "
			"of the time, which straddles the threshold.",
			cpu, share);
	case REASON_NOT_LEGACY:
		return why_not_legacy(machine);
	case REASON_NO_SIBLING:
		return "There is no SMT sibling online, and none holds IBRS offline.";
	default:
		return why_states_clear(report);
	}
}

const char *summary_text(const struct report *report)
{
	const char *more = report->history ? history_summary(report) : saved_next_step_text(report);

	return say_joined(reason_text(report), " ", more);
}
