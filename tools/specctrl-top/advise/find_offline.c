// SPDX-License-Identifier: GPL-2.0-only
/* offline-ibrs: a sibling that went offline, or was parked by nosmt, with legacy IBRS on. */
#include "advise/findings.h"
#include "advise/fixes.h"
#include "lib/text.h"

static void offer_online(const struct report *report, struct finding *finding,
			 const struct cpuset *siblings)
{
	struct fix fix = { FIX_ONLINE_SIBLING, .cpus = *siblings };
	int sibling = cpuset_first(siblings);

	if (text_is(report->machine->smt_control, "forceoff"))
		return;
	fix_add_step(&fix, SETTING_ONLINE, finding->victim, true, false);
	if (!fix_works(&fix, report->idle, sibling, 0))
		fix_add_step(&fix, SETTING_IBRS_OFF_MODULE, 0, true, false);
	if (fix_works(&fix, report->idle, sibling, 0))
		finding_add_fix(finding, &fix);
}

static void add_fixes(const struct report *report, struct finding *finding,
		      const struct cpuset *siblings)
{
	struct fix upgrade = { FIX_UPGRADE_KERNEL };

	offer_online(report, finding, siblings);
	if (report->machine->guest != YES && strstr(report->machine->smt_control, "off"))
		add_advice(finding, FIX_FIRMWARE_SMT_OFF, true);
	fix_add_step(&upgrade, SETTING_KERNEL, 0, 0, 0);
	if (report->idle->family->upgrade)
		finding_add_fix(finding, &upgrade);
	add_mitigation_fix(report, finding);
}

/* Adds the CPUs that held IBRS while @victim ran, and returns the weakest evidence for that. */
static enum evidence add_past_holders(const struct account *account, int victim,
				      struct cpuset *siblings)
{
	enum evidence evidence = EVIDENCE_HARDWARE;

	for (size_t i = 0; i < account->nr_epochs; i++) {
		const struct epoch *epoch = account->epochs[i];

		if (victim >= epoch->machine.nr_cpus)
			continue;
		for_each_row_of(row, epoch, victim) {
			if (row->activity != ACTIVITY_OFFLINE || row->ibrs.on != YES)
				continue;
			if (row->sibling == HIDDEN_SIBLING)
				cpuset_or(siblings, &epoch->idle.unpaired);
			else
				cpuset_add(siblings, row->sibling);
			evidence = MIN(evidence, row->ibrs.evidence);
		}
	}
	return evidence;
}

void find_offline_ibrs(struct report *report)
{
	const struct account *account = &report->account;
	struct finding found = { .victim = -1, .evidence = EVIDENCE_HARDWARE }, *finding;
	struct cpuset holding = {};

	for_each_cpu(cpu, &report->victims) {
		struct span ns = victim_time(report, cpu, FIGURE_OFFLINE_IBRS);

		if (report->machine->mode == MODE_IBRS && report_is_online(report, cpu) &&
		    account_offline_ibrs_siblings(account, cpu, NULL) == YES)
			account_offline_ibrs_siblings(account, cpu, &holding);
		else if (victim_suffers(report, cpu, FIGURE_OFFLINE_IBRS) != YES)
			continue;
		cpuset_add(&found.cpus, cpu);
		found.evidence = MIN(found.evidence,
				     add_past_holders(account, cpu, &found.siblings));
		if (found.victim < 0 || ns.min > found.ns.min) {
			found.victim = cpu;
			found.ns = ns;
		}
	}
	if (found.victim < 0)
		return;

	finding = report_add_finding(report, FINDING_OFFLINE_IBRS,
				     victim_suffers(report, found.victim, FIGURE_OFFLINE_IBRS) ==
						     YES ?
					     VERDICT_AFFECTED :
					     VERDICT_AT_RISK);
	finding->cpus = found.cpus;
	finding->siblings = found.siblings;
	cpuset_or(&finding->siblings, &holding);
	finding->victim = found.victim;
	finding->ns = account->ns ? found.ns : finding->ns;
	finding->evidence = found.evidence;
	finding->over = cpuset_empty(&holding);
	(finding->over ? &finding->gone : &finding->present)->mask = BIT(CAUSE_OFFLINE_KEEPS_IBRS);
	if (finding->over)
		return;
	finding->evidence = MIN(found.evidence, account_evidence(account, cpuset_first(&holding)));
	add_fixes(report, finding, &holding);
}
