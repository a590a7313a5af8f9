// SPDX-License-Identifier: GPL-2.0-only
/* What a KVM guest holds: guest-ibrs, and what is said where that is harmless or cannot be seen. */
#include "advise/compose.h"
#include "advise/findings.h"
#include "advise/fixes.h"
#include "lib/text.h"

/* A guest writes the real register, so the processor decides this, whatever the host uses. */
static bool guest_ibrs_slows(const struct account *interval)
{
	return interval->has_legacy_ibrs != NO && interval->machine.mode != MODE_EIBRS &&
	       interval->machine.mode != MODE_AUTOIBRS;
}

static bool holds_more(const struct guest_time *a, const struct guest_time *b)
{
	return a->ibrs.min != b->ibrs.min ? a->ibrs.min > b->ibrs.min : a->ibrs.max > b->ibrs.max;
}

/* Only for a CPU with some time beside a guest, which therefore has an online sibling. */
static int main_holder(const struct account *interval, int cpu)
{
	int most = cpu;

	for_each_sibling(sibling, &interval->machine, cpu)
		if (cpuset_has(&interval->machine.online, sibling) &&
		    (most == cpu ||
		     holds_more(&interval->cpus[sibling].guest, &interval->cpus[most].guest)))
			most = sibling;
	return most;
}

/* "vCPU 1 of pid 4711, which had IBRS set at 98% of exits" */
static const char *say_vcpu(struct report *report, const struct vcpu *vcpu)
{
	const char *name = say(report, "vCPU %d of pid %d", vcpu->id, vcpu->pid);

	if (!vcpu->tid)
		return "a guest that had IBRS set";
	if (!vcpu->exits)
		return say(report, "%s, which had IBRS set at its last exit", name);
	return say(report, "%s, which had IBRS set at %s of exits", name,
		   say_share(report, span_exactly((double)vcpu->ibrs_exits / (double)vcpu->exits)));
}

static void add_host_fixes(struct report *report, struct finding *finding, int victim, int holder)
{
	const struct account *interval = &report->account;
	const struct vcpu *vcpu = &interval->cpus[holder].guest.vcpu;
	struct thread thread = { .pid = vcpu->pid, .tid = vcpu->tid };
	struct cpuset core = {};

	if (!vcpu->tid)
		return;
	text_set(thread.comm, say(report, "vCPU %d of pid %d", vcpu->id, vcpu->pid));
	add_move_fix(report, finding, victim, &thread);

	if (interval->cpus[victim].guest.vcpu.pid == vcpu->pid) {
		add_remark(&finding->causes, "same-guest",
			   "Both threads of the core run this guest, so it is slowing itself.");
		return;
	}
	cpuset_add(&core, victim);
	machine_add_siblings(&interval->machine, &core);
	add_fix(finding,
		(struct fix){
			.id = "whole-cores",
			.text = say(report,
				    "Give the guest whole cores: pin its vCPUs to all of %s "
				    "(libvirt's vcpupin), and run other work elsewhere.",
				    say_cpus(report, &core)),
			.price =
				"fewer cores to share out; the guest's vCPUs still slow each other",
			.undo = "restore the pinning",
		});
}

static void add_guest_fixes(struct finding *finding)
{
	add_fix(finding,
		(struct fix){
			.id = "guest-idle",
			.text = "If the guest is idle, let it halt to the host: inside it, drop "
				"idle=poll and cpuidle-haltpoll; for QEMU, drop -overcommit "
				"cpu-pm=on.",
			.price = "the guest wakes more slowly, and may need a restart",
			.undo = "put those settings back",
		});
	add_fix(finding,
		(struct fix){
			.id = "guest-mitigation",
			.text = "Have the guest use another mitigation: boot it with "
				"retbleed=stuff (Linux 6.2) and without spectre_v2=ibrs, or turn "
				"on "
				"retpolines in Windows.",
			.price = "a reboot of the guest; security: its Retbleed defence is weaker",
			.undo = "restore the guest's settings, and reboot it",
		});
}

void find_guest_ibrs(struct report *report)
{
	const struct account *interval = &report->account;
	struct finding *finding = NULL;
	const struct guest_time *guest;
	int worst = -1, holder;

	if (!guest_ibrs_slows(interval))
		return;
	for_each_cpu(cpu, &report->victims) {
		struct span share = interval->cpus[cpu].guest.beside;

		if (over_threshold(report, share) != YES)
			continue;
		finding = finding ?: add_finding(report, "guest-ibrs", VERDICT_AT_RISK);
		cpuset_add(&finding->cpus, cpu);
		cpuset_add(&finding->holders, main_holder(interval, cpu));
		if (worst < 0 || share.min > finding->share.min) {
			worst = cpu;
			finding->share = share;
		}
	}
	if (!finding)
		return;

	holder = main_holder(interval, worst);
	guest = &interval->cpus[holder].guest;
	finding->evidence = EVIDENCE_OBSERVED;
	finding->text = say(report,
			    "CPU %d's sibling runs %s. Going by those samples, CPU %d ran beside "
			    "the guest's IBRS for %s of the time.",
			    worst, say_vcpu(report, &guest->vcpu), worst,
			    say_share(report, finding->share));
	finding->victim_text = say_running(report, &finding->cpus, worst);
	finding->holder_text = say(report, "%s, %s in guest mode",
				   say_running(report, &finding->holders, holder),
				   say_share(report, span_exactly(guest->share)));
	add_remark(
		&finding->causes, "guest-mitigation",
		"The guest uses IBRS, which on this processor slows the whole core whatever the "
		"host uses; with eIBRS it would be harmless. It is sampled at exits, not traced.");
	add_host_fixes(report, finding, worst, holder);
	add_guest_fixes(finding);
}

const char *find_guest_doubt(struct report *report)
{
	const struct account *interval = &report->account;

	if (!guest_ibrs_slows(interval))
		return NULL;
	for_each_cpu(cpu, &report->victims) {
		struct span share = interval->cpus[cpu].guest.beside;
		const struct guest_time *guest;

		if (over_threshold(report, share) != UNKNOWN)
			continue;
		guest = &interval->cpus[main_holder(interval, cpu)].guest;
		if (guest->unsampled || isnan(guest->share))
			return say(report,
				   "CPU %d ran beside a KVM guest for up to %s of the time, and "
				   "the guest's IBRS was not sampled throughout.",
				   cpu, say_share(report, span_exactly(share.max)));
		return say(report,
			   "By the samples at its exits, CPU %d ran beside a KVM guest's IBRS for "
			   "%s of the time, which straddles the threshold.",
			   cpu, say_share(report, share));
	}
	return NULL;
}

const char *note_guest_harmless(struct report *report)
{
	const struct account *interval = &report->account;

	if (guest_ibrs_slows(interval))
		return NULL;
	for_each_cpu(cpu, &report->shown) {
		const struct guest_time *guest = &interval->cpus[cpu].guest;

		if (over_threshold(report, guest->ibrs) == YES)
			return say(report,
				   "CPU %d runs %s (sampled). That is harmless with eIBRS or "
				   "AutoIBRS, as here.",
				   cpu, say_vcpu(report, &guest->vcpu));
	}
	for_each_cpu(cpu, &report->shown)
		if (interval->cpus[cpu].guest.unsampled)
			return "KVM guests are running. Their IBRS was not sampled, but is "
			       "harmless "
			       "here, as this processor has no legacy IBRS.";
	return NULL;
}

const char *note_guest_unsampled(struct report *report)
{
	const struct account *interval = &report->account;
	const struct source_status *kvm = &interval->sources[SOURCE_KVM];

	if (!guest_ibrs_slows(interval))
		return NULL;
	if (*kvm->hint)
		return kvm->hint;
	for_each_cpu(cpu, &report->shown)
		if (interval->cpus[cpu].guest.unsampled)
			return say(report,
				   "A KVM guest ran on CPU %d before sampling began, which is at "
				   "the first refresh that finds one.",
				   cpu);
	return NULL;
}
