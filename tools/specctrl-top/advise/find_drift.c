// SPDX-License-Identifier: GPL-2.0-only
/* msr-drift: a register that differs from the kernel's cached value, or that did. */
#include "advise/findings.h"
#include "advise/fixes.h"
#include "model/spec_ctrl.h"

static const enum verdict verdicts[] = {
	[UNKNOWN] = VERDICT_CLEAR,
	[NO] = VERDICT_AT_RISK,
	[YES] = VERDICT_AFFECTED,
};

/* IBRS that has drifted on may have left a workload alone, so far. */
static enum verdict verdict_of(const struct report *report, const struct reading *reading)
{
	enum verdict verdict = verdicts[reading_ibrs_drift(reading)];

	if (report->workload && report->workload->suffers[FIGURE_EXPOSED] != YES)
		return MIN(verdict, VERDICT_AT_RISK);
	return verdict;
}

static bool same_reading(const struct reading *a, const struct reading *b)
{
	return a->value == b->value && a->drifted == b->drifted;
}

/* CPUs whose registers read alike make one finding. */
static struct finding *finding_for(struct report *report, const struct reading *reading, bool over)
{
	struct finding *finding;

	for (size_t i = 0; i < report->nr_findings; i++) {
		finding = report->findings[i];
		if (finding->id == FINDING_MSR_DRIFT && finding->over == over &&
		    same_reading(&finding->reading, reading))
			return finding;
	}
	finding = report_add_finding(report, FINDING_MSR_DRIFT, verdict_of(report, reading));
	finding->evidence = EVIDENCE_HARDWARE;
	finding->reading = *reading;
	finding->over = over;
	(over ? &finding->gone : &finding->present)->mask =
		(reading->drifted & reading->value ? BIT(CAUSE_DRIFTED_ON) : 0) |
		(reading->drifted & ~reading->value ? BIT(CAUSE_DRIFTED_OFF) : 0);
	return finding;
}

static void add_holder(struct report *report, int cpu, const struct reading *reading, bool over)
{
	struct finding *finding = finding_for(report, reading, over);

	cpuset_add(&finding->siblings, cpu);
	finding->reading.age_ns = MAX(finding->reading.age_ns, reading->age_ns);
}

static void finish(const struct report *report, struct finding *finding)
{
	const struct reading *reading = &finding->reading;
	struct fix fix = { FIX_REWRITE_MSR, .cpus = finding->siblings };

	finding->cpus = finding->siblings;
	if (reading->drifted & reading->value) {
		machine_add_siblings(report->machine, &finding->cpus);
		cpuset_and(&finding->cpus, &report->victims);
	}
	for_each_cpu(cpu, &finding->cpus)
		if (finding->victim < 0 ||
		    victim_time(report, cpu, FIGURE_RAN).min >
			    victim_time(report, finding->victim, FIGURE_RAN).min)
			finding->victim = cpu;
	if (finding->victim >= 0 && finding->verdict == VERDICT_AFFECTED)
		finding->ns = victim_time(report, finding->victim, FIGURE_EXPOSED);

	fix_add_step(&fix, SETTING_REGISTER, 0, (long)(reading->value ^ reading->drifted),
		     (long)reading->value);
	if (!finding->over)
		finding_add_fix(finding, &fix);
	else
		add_advice(finding, FIX_UPGRADE_KERNEL, true);
}

/* Drift keeps its verdict after it heals, since whatever caused it is still there. */
void find_drift(struct report *report)
{
	for_each_cpu(cpu, &report->shown) {
		const struct cpu_time *time = &report->account.cpus[cpu];
		bool now = report_is_online(report, cpu) && time->hardware.taken &&
			   time->hardware.drifted;

		if (now)
			add_holder(report, cpu, &time->hardware, false);
		if (time->drift.taken &&
		    !(now && time->hardware.drifted == time->drift.drifted &&
		      reading_ibrs_drift(&time->hardware) == reading_ibrs_drift(&time->drift)))
			add_holder(report, cpu, &time->drift, true);
	}
	for (size_t i = 0; i < report->nr_findings; i++)
		if (report->findings[i]->id == FINDING_MSR_DRIFT)
			finish(report, report->findings[i]);
}
