// SPDX-License-Identifier: GPL-2.0-only
/* What a running thread holds: kernel-ibrs, self-ibrs, task-ssbd and task-stibp. */
#include "advise/compose.h"
#include "advise/findings.h"
#include "advise/fixes.h"

static int most_in_kernel(const struct account *interval, int cpu)
{
	int most = -1;

	for_each_sibling(sibling, &interval->machine, cpu)
		if (interval->cpus[sibling].kernel > (most < 0 ? 0 : interval->cpus[most].kernel))
			most = sibling;
	return most;
}

void find_kernel_ibrs(struct report *report)
{
	const struct account *interval = &report->account;
	struct finding *finding = NULL;
	int worst = -1, holder;

	for_each_cpu(cpu, &report->victims) {
		struct span share = interval->cpus[cpu].beside_kernel;

		holder = most_in_kernel(interval, cpu);
		if (interval->machine.mode != MODE_IBRS || holder < 0 ||
		    over_threshold(report, share) != YES)
			continue;
		finding = finding ?: add_finding(report, "kernel-ibrs", VERDICT_AT_RISK);
		cpuset_add(&finding->cpus, cpu);
		cpuset_add(&finding->holders, holder);
		if (worst < 0 || share.min > finding->share.min) {
			worst = cpu;
			finding->share = share;
		}
	}
	if (!finding)
		return;

	holder = most_in_kernel(interval, worst);
	finding->text = say(report,
			    "CPU %d ran beside a sibling that was in the kernel, with IBRS on, for "
			    "%s of the time.",
			    worst, say_share(report, finding->share));
	finding->victim_text = say_running(report, &finding->cpus, worst);
	finding->holder_text = say(report, "%s, %s in the kernel",
				   say_running(report, &finding->holders, holder),
				   say_share(report, span_exactly(interval->cpus[holder].kernel)));
	add_remark(&finding->causes, "kernel-time",
		   "Legacy IBRS is on whenever a CPU is in the kernel: in system calls, "
		   "interrupts, io_uring or network polling, and KVM's halt polling.");
	add_move_fix(report, finding, worst, &interval->cpus[holder].last.thread);
	add_mitigation_fix(report, finding);
}

void find_self_ibrs(struct report *report)
{
	enum mode mode = report->account.machine.mode;
	struct finding *finding;

	if (mode != MODE_IBRS_ALWAYS && mode != MODE_IBRS_USER)
		return;
	finding = add_finding(report, "self-ibrs", VERDICT_AT_RISK);
	finding->cpus = report->victims;
	finding->text = "This kernel keeps legacy IBRS on in user space, so every busy thread "
			"slows itself.";
	finding->victim_text = "every thread";
	add_remark(&finding->causes, "ibrs-mode",
		   say(report,
		       "The mode is %s, which an old distribution's ibrs_enabled switch or "
		       "spectre_v2= chose.",
		       mode_id(mode)));
	add_fix(finding, (struct fix){
				 .id = "upgrade-kernel",
				 .needs_reboot = true,
				 .text = "Move to a current kernel, which keeps IBRS to itself and "
					 "protects processes that ask with STIBP.",
				 .price = "a new kernel to qualify; security: user space is "
					  "protected only on request",
				 .undo = "boot the present kernel",
			 });
}

static const struct control_kind {
	const char *id, *name, *effect, *parameter;
	size_t offset;
} kinds[] = {
	{ "task-ssbd", "SSBD", "makes loads wait for earlier stores", "spec_store_bypass_disable",
	  offsetof(struct thread, ssbd) },
	{ "task-stibp", "STIBP", "limits indirect branch prediction", "spectre_v2_user",
	  offsetof(struct thread, stibp) },
};

static enum control control_of(const struct report *report, int cpu,
			       const struct control_kind *kind)
{
	const struct thread *thread = &report->account.cpus[cpu].last.thread;

	return thread->tid ? *(const enum control *)((const char *)thread + kind->offset) :
			     CONTROL_OFF;
}

static void find_control(struct report *report, const struct control_kind *kind)
{
	struct finding *finding = NULL;
	enum control control;
	int first;

	for_each_cpu(cpu, &report->victims) {
		if (!control_of(report, cpu, kind) ||
		    !(report->account.cpus[cpu].busy >= report->threshold))
			continue;
		finding = finding ?: add_finding(report, kind->id, VERDICT_CLEAR);
		cpuset_add(&finding->cpus, cpu);
	}
	if (!finding)
		return;

	first = cpuset_first(&finding->cpus);
	control = control_of(report, first, kind);
	finding->evidence = EVIDENCE_INFERRED;
	finding->victim_text = say_running(report, &finding->cpus, first);
	finding->text = say(report, "Not IBRS, but alike: %s is on for %s, and %s.", kind->name,
			    report->account.cpus[first].last.thread.comm, kind->effect);
	if (control == CONTROL_GLOBAL)
		add_remark(&finding->causes, "boot-parameter",
			   say(report, "%s= has it on for every thread.", kind->parameter));
	else if (control == CONTROL_FORCED)
		add_remark(&finding->causes, "seccomp",
			   "It was forced on, by a seccomp filter or PR_SPEC_FORCE_DISABLE.");
	else
		add_remark(&finding->causes, "prctl",
			   "The program, or one that started it, asked for it with prctl(2).");
}

void find_task_controls(struct report *report)
{
	for_each_entry(kind, kinds)
		find_control(report, kind);
}
