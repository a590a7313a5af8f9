// SPDX-License-Identifier: GPL-2.0-only
/* What a report says besides its findings: why it is clear, what it doubts, what it cannot see. */
#include "account/exposure.h"
#include "advise/causes.h"
#include "advise/compose.h"
#include "advise/findings.h"
#include "lib/text.h"

/* Sharing a core for less than this is not worth a word. */
#define BUSY_SIBLING 0.2

static const char *doubt_about_sibling(struct report *report, int sibling)
{
	const struct account *interval = &report->account;
	unsigned int doubtful = interval_states_where(interval, sibling, UNKNOWN);

	if (obstacles_of(interval, sibling).can_clear != UNKNOWN)
		return NULL;
	if (*interval->machine.gaps)
		return "The files that would show whether an idle CPU can clear IBRS could not be "
		       "read.";
	if (doubtful && interval->machine.kernel.patch)
		return say(report,
			   "This vendor's kernel may clear IBRS in %s, and that was not observed.",
			   say_states(report, doubtful));
	if (doubtful)
		return say(report,
			   "Whether IBRS is on in %s is not known, or changed during the interval.",
			   say_states(report, doubtful));
	return "No CPU was seen in a state that clears IBRS, and only root can read the limit in "
	       "/dev/cpu_dma_latency.";
}

static const char *doubt_about_cpu(struct report *report, int cpu)
{
	const struct account *interval = &report->account;
	const struct machine *machine = &interval->machine;
	const struct cpu_interval *victim = &interval->cpus[cpu];
	struct cpuset holders = {};
	const char *doubt = NULL;

	if (!machine->cpus[cpu].paired && !text_after(machine->smt_control, "not"))
		return say(report, "Which CPUs share a core with CPU %d could not be read.", cpu);
	if (exposure_offline_holders(interval, cpu, &holders) == UNKNOWN)
		return say(report,
			   "CPU %d may have an offline sibling that holds IBRS; sysfs does not "
			   "show that.",
			   cpu);
	if (over_threshold(report, victim->exposed) == UNKNOWN && !victim->measured)
		return say(report, "CPU %d came online during the interval.", cpu);
	if (over_threshold(report, victim->exposed) == UNKNOWN)
		return say(report,
			   "CPU %d was exposed for %s of the time, which straddles the threshold.",
			   cpu, say_share(report, victim->exposed));
	for_each_sibling(sibling, machine, cpu)
		if (!doubt && cpuset_has(&machine->online, sibling))
			doubt = doubt_about_sibling(report, sibling);
	return doubt;
}

const char *find_doubt(struct report *report)
{
	const struct machine *machine = &report->account.machine;
	const char *doubt = NULL;

	if (machine->mode == MODE_UNKNOWN && *machine->spectre_v2)
		return say(report, "This mitigation is not one that specctrl knows: \"%s\".",
			   machine->spectre_v2);
	if (machine->mode == MODE_UNKNOWN)
		return "The kernel's Spectre v2 mitigation could not be read.";
	if (machine->mode != MODE_IBRS)
		return find_guest_doubt(report);
	if (cpuset_empty(&report->victims))
		return cpuset_empty(&machine->online) ? "The machine's CPUs could not be read." :
							"None of the chosen CPUs is online.";

	for_each_cpu(cpu, &report->victims)
		doubt = doubt ?: doubt_about_cpu(report, cpu);
	doubt = doubt ?: find_guest_doubt(report);
	if (!doubt && machine->guest == YES)
		return "This is a guest under legacy IBRS, and it cannot see its real siblings.";
	return doubt;
}

const char *say_why_clear(struct report *report)
{
	const struct account *interval = &report->account;
	const struct machine *machine = &interval->machine;
	unsigned int clearing = 0;
	double most = 0;

	if (machine->mode == MODE_EIBRS || machine->mode == MODE_AUTOIBRS)
		return say(report, "Not this: the CPU has %s, which does not slow a sibling.",
			   machine->mode == MODE_EIBRS ? "enhanced IBRS (eIBRS)" :
							 "automatic IBRS (AutoIBRS)");
	if (machine->mode == MODE_NONE)
		return say(report, "Not this: the kernel %s IBRS.",
			   strcasestr(machine->spectre_v2, "retpoline") ? "uses retpolines, not" :
									  "does not use");

	for_each_cpu(cpu, &report->victims) {
		most = fmax(most, interval->cpus[cpu].exposed.max);
		for_each_sibling(sibling, machine, cpu)
			if (cpuset_has(&machine->online, sibling))
				clearing |= interval_states_where(interval, sibling, NO) &
					    states_allowed(machine, sibling, interval->dma).surely;
	}
	if (!clearing)
		return "Not this: no SMT sibling is online, and none holds IBRS offline.";
	if (!interval->seconds)
		return say(report,
			   "Not this, as far as its settings show: idle siblings can clear IBRS in "
			   "%s.",
			   say_states(report, clearing));
	return say(
		report,
		"Not this: idle siblings clear IBRS in %s; at most %.1f%% of the time was exposed.",
		say_states(report, clearing), 100 * most);
}

static const char *note_busy_sibling(struct report *report)
{
	const struct account *interval = &report->account;
	struct cpuset cpus = {}, siblings = {};
	int first, sibling = -1;

	for_each_cpu(cpu, &report->victims)
		if (interval->cpus[cpu].beside_busy.min >= BUSY_SIBLING)
			cpuset_add(&cpus, cpu);
	first = cpuset_first(&cpus);
	if (first < 0)
		return NULL;

	for_each_sibling(other, &interval->machine, first)
		if (interval->cpus[other].busy > (sibling < 0 ? 0 : interval->cpus[sibling].busy))
			sibling = other;
	if (sibling < 0)
		return NULL;
	cpuset_add(&siblings, sibling);
	return say(report,
		   "Not IBRS, but alike: %s shared a core with a busy sibling, as CPU %d did with "
		   "%s, for %s of the time.",
		   say_cpus(report, &cpus), first, say_running(report, &siblings, sibling),
		   say_share(report, interval->cpus[first].beside_busy));
}

static const char *note_ibrs_off(struct report *report)
{
	const struct machine *machine = &report->account.machine;
	const struct boot_param *boot = machine->boot;
	const char *why = NULL;

	if (!boot[BOOT_IBRS_OFF].number || machine->mode == MODE_UNKNOWN)
		return NULL;
	if (machine->kernel.has_ibrs_off == NO)
		why = "this kernel has no such parameter (it came with Linux 6.7 and RHEL 9.4)";
	else if (machine->mode != MODE_IBRS)
		why = "the kernel does not use legacy IBRS";
	else if (boot[BOOT_IDLE].given)
		why = say(report, "%s keeps intel_idle from loading", boot[BOOT_IDLE].typed);
	else if (boot[BOOT_MAX_CSTATE].given && !boot[BOOT_MAX_CSTATE].number)
		why = "intel_idle.max_cstate=0 keeps intel_idle from loading";
	else if (*machine->driver && !machine_driver_is(machine, "intel_idle"))
		why = "intel_idle is not running";
	else if (machine->nr_states > 1 && !state_is_native(machine, 1))
		why = "it does not cover the states that intel_idle takes from ACPI";
	return why ? say(report, "%s is on the command line but has no effect: %s.",
			 boot[BOOT_IBRS_OFF].typed, why) :
		     NULL;
}

static const char *note_processor_max_cstate(struct report *report)
{
	const struct machine *machine = &report->account.machine;
	const struct boot_param *param = &machine->boot[BOOT_PROCESSOR_MAX_CSTATE];

	if (!param->given || !machine_driver_is(machine, "intel_idle") ||
	    machine->mode != MODE_IBRS)
		return NULL;
	return say(report,
		   "%s is on the command line but has no effect: it is for acpi_idle, and "
		   "intel_idle is running.",
		   param->typed);
}

static const char *note_tuned(struct report *report)
{
	const struct machine *machine = &report->account.machine;

	if (!*machine->dma.tuned_profile || machine->mode != MODE_IBRS)
		return NULL;
	return say(report, "The active tuned profile is %s.", machine->dma.tuned_profile);
}

static const char *note_dma_unread(struct report *report)
{
	const struct account *interval = &report->account;

	if (interval->machine.mode != MODE_IBRS || !interval->machine.live ||
	    report->verdict == VERDICT_CLEAR || interval->machine.dma.limit_us != LATENCY_UNKNOWN)
		return NULL;
	return "/dev/cpu_dma_latency could not be read, so a limit held there may be a cause too: "
	       "run as root.";
}

static const char *note_unpaired(struct report *report)
{
	const struct account *interval = &report->account;

	if (cpuset_empty(&interval->unpaired) || interval->machine.mode != MODE_IBRS)
		return NULL;
	return say(report,
		   "The pairing of offline %s is unknown: sysfs does not show it; BPF or the "
		   "module does.",
		   say_cpus(report, &interval->unpaired));
}

static const char *note_guest(struct report *report)
{
	return report->account.machine.guest == YES ?
		       "This is a virtual machine: the host must be checked too, as its CPUs are "
		       "the real siblings." :
		       NULL;
}

static const char *note_saved(struct report *report)
{
	return report->account.machine.live ?
		       NULL :
		       "A saved tree cannot show activity, a process holding /dev/cpu_dma_latency, "
		       "short sleeps, guests or drift: run check on the machine itself.";
}

static const char *note_gaps(struct report *report)
{
	const char *gaps = report->account.machine.gaps;

	return *gaps ? say(report, "Could not read: %s.", gaps) : NULL;
}

static const char *note_bpf(struct report *report)
{
	return report->account.sources[SOURCE_BPF].hint;
}

static const char *note_module(struct report *report)
{
	return report->account.sources[SOURCE_MODULE].hint;
}

void add_notes(struct report *report)
{
	static const struct {
		const char *id;
		const char *(*write)(struct report *report);
	} notes[] = {
		{ "no-effect", note_ibrs_off },
		{ "no-effect", note_processor_max_cstate },
		{ "busy-sibling", note_busy_sibling },
		{ "tuned-profile", note_tuned },
		{ "guest", note_guest },
		{ "guest-ibrs-harmless", note_guest_harmless },
		{ "guests-unsampled", note_guest_unsampled },
		{ "missing-files", note_gaps },
		{ "saved-tree", note_saved },
		{ "unknown-pairing", note_unpaired },
		{ "dma-latency-unread", note_dma_unread },
		{ "no-bpf", note_bpf },
		{ "no-module", note_module },
	};

	for_each_entry(note, notes) {
		const char *text = note->write(report);

		if (text && *text)
			add_remark(&report->notes, note->id, text);
	}
}
