// SPDX-License-Identifier: GPL-2.0-only
/* What a mitigation's settings alone show: self-ibrs, forced-ibrs, task-ssbd and task-stibp. */
#include "advise/findings.h"
#include "advise/fixes.h"

void find_self_ibrs(struct report *report)
{
	enum mode mode = report->machine->mode;
	struct finding *finding;

	if (mode != MODE_IBRS_ALWAYS && mode != MODE_IBRS_USER)
		return;
	finding = report_add_finding(report, FINDING_SELF_IBRS, VERDICT_AT_RISK);
	finding->cpus = report->victims;
	finding->present.mask = BIT(CAUSE_IBRS_MODE);
	add_advice(finding, FIX_UPGRADE_KERNEL, true);
}

static bool may_be_held_beside(const struct report *report, int cpu)
{
	for_each_sibling(sibling, report->machine, cpu)
		if (report_is_online(report, sibling) &&
		    idle_can_clear(report->idle, sibling) != YES)
			return true;
	return over_threshold(report, report->account.cpus[cpu].exposed) != NO ||
	       account_offline_ibrs_siblings(&report->account, cpu, NULL) != NO;
}

/* Forced IBRS is not known to slow a sibling here, so the verdict is at worst unknown. */
void find_forced_ibrs(struct report *report)
{
	enum verdict verdict = VERDICT_CLEAR;
	struct finding *finding;

	if (report->machine->mode != MODE_IBRS || kernel_ibrs_slows(report->machine) != UNKNOWN)
		return;
	for_each_cpu(cpu, &report->victims)
		if (may_be_held_beside(report, cpu))
			verdict = VERDICT_UNKNOWN;
	finding = report_add_finding(report, FINDING_FORCED_IBRS, verdict);
	finding->cpus = report->victims;
	finding->present.mask = BIT(CAUSE_BOOT_PARAMETER);
	add_mitigation_fix(report, finding);
}

static enum control control_of(const struct thread *thread, enum finding_id id)
{
	return id == FINDING_TASK_SSBD ? thread->ssbd : thread->stibp;
}

static struct finding *add_control(struct report *report, enum finding_id id, enum control control)
{
	static const enum cause causes[] = {
		[CONTROL_PRCTL] = CAUSE_PRCTL,
		[CONTROL_FORCED] = CAUSE_SECCOMP,
		[CONTROL_GLOBAL] = CAUSE_BOOT_PARAMETER,
	};
	struct finding *finding = report_add_finding(report, id, VERDICT_CLEAR);

	finding->evidence = EVIDENCE_INFERRED;
	finding->present.mask = BIT(causes[control]);
	return finding;
}

static void find_control_on_cpus(struct report *report, enum finding_id id)
{
	struct finding *finding = NULL;

	for_each_cpu(cpu, &report->victims) {
		const struct thread *thread = report_victim(report, cpu);

		if (!thread->tid || !control_of(thread, id) ||
		    over_threshold(report, victim_time(report, cpu, FIGURE_RAN)) != YES)
			continue;
		if (!finding) {
			finding = add_control(report, id, control_of(thread, id));
			finding->victim = cpu;
		}
		cpuset_add(&finding->cpus, cpu);
	}
}

/* Any of its threads counts, even one that slept. The one that ran longest is named. */
static void find_control_in_workload(struct report *report, enum finding_id id)
{
	struct finding *finding = NULL;

	for (size_t i = 0; i < report->workload->threads.count; i++) {
		const struct thread_group *thread = &report->workload->threads.list[i];

		if (!control_of(&thread->actor->thread, id))
			continue;
		if (!finding) {
			finding = add_control(report, id, control_of(&thread->actor->thread, id));
			finding->contention.worst = thread;
		}
		finding->contention.nr_threads++;
		for (size_t j = 0; j < thread->nr_cpus; j++)
			cpuset_add(&finding->cpus, thread->cpus[j]);
	}
}

static void find(struct report *report, enum finding_id id)
{
	if (report->workload)
		find_control_in_workload(report, id);
	else
		find_control_on_cpus(report, id);
}

void find_task_ssbd(struct report *report)
{
	find(report, FINDING_TASK_SSBD);
}

void find_task_stibp(struct report *report)
{
	if (stibp_follows_threads(report->machine->spectre_v2))
		find(report, FINDING_TASK_STIBP);
}
