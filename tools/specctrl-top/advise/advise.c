// SPDX-License-Identifier: GPL-2.0-only
/* What happened comes from the whole account, and what to do from its last epoch. */
#include "advise/advise.h"

#include "advise/contention.h"
#include "advise/findings.h"
#include "advise/headline.h"
#include "advise/sleeps.h"
#include "advise/victims.h"
#include "lib/fail.h"

static bool find_exposure(struct report *report)
{
	for_each_cpu(cpu, &report->victims) {
		struct span exposed = victim_time(report, cpu, FIGURE_EXPOSED);

		if (victim_suffers(report, cpu, FIGURE_EXPOSED) == YES) {
			report->reason = (struct reason){ REASON_SEVERAL_CAUSES, cpu, exposed };
			return true;
		}
	}
	return false;
}

static enum verdict judge(struct report *report)
{
	enum verdict worst = report->nr_findings ? report->findings[0]->verdict : VERDICT_CLEAR;

	if (worst == VERDICT_AFFECTED || find_exposure(report))
		return VERDICT_AFFECTED;
	if (worst != VERDICT_CLEAR)
		return worst;
	if (find_doubt(report))
		return VERDICT_UNKNOWN;
	find_why_clear(report);
	return VERDICT_CLEAR;
}

static void choose_cpus(struct report *report, const struct scope *scope)
{
	report->shown = scope->all_cpus ? report->machine->present : scope->cpus;
	cpuset_and(&report->shown, &report->machine->present);
	if (report->account.workload && !scope->seeks_victims)
		judge_workload(report, &report->shown);
	for_each_cpu(cpu, &report->shown)
		if (report_is_online(report, cpu) || report->account.cpus[cpu].measured_ns)
			cpuset_add(&report->victims, cpu);
	machine_add_siblings(report->machine, &report->shown);
}

static struct report *start_report(struct account *account, const struct scope *scope,
				   struct history *history, bool by_minute)
{
	struct report *report = must_calloc(1, sizeof(*report));

	report->account = *account;
	report->machine = &account_now(account)->machine;
	report->idle = &account_now(account)->idle;
	report->threshold = scope->threshold;
	report->threshold_ns = round(scope->threshold * account->ns);
	report->stall_ns = scope_stall_ns(scope);
	report->history = history;
	report->by_minute = by_minute;
	choose_cpus(report, scope);
	return report;
}

#define FIND(constant, stem, ...) find_##stem(report);

/* These are the findings that can decide the verdict. */
static void find_ibrs(struct report *report)
{
	FOR_EACH_IBRS_FINDING(FIND)
}

static void find_neighbours(struct report *report)
{
	size_t first = report->nr_findings;

	if (!report->workload || report->workload->noisy != YES)
		return;
	FOR_EACH_CONTENTION_FINDING(FIND)
	sort_contention(report, first);
}

static void find_task_controls(struct report *report)
{
	FOR_EACH_CONTROL_FINDING(FIND)
}

/* This follows the verdict, and adds no finding: a fix is for a workload that someone has named. */
static void seek_victims(struct report *report)
{
	struct cpuset cpus = report->victims;

	report->seeks_victims = true;
	judge_workload(report, &cpus);
	rank_victims(report);
}

struct report *report_with_history(struct account *account, const struct scope *scope,
				   struct history *history, bool by_minute)
{
	struct report *report = start_report(account, scope, history, by_minute);

	if (report->workload)
		rank_victims(report);
	find_ibrs(report);
	find_neighbours(report);
	find_task_controls(report);
	find_experiments(report);
	order_findings(report);
	report->verdict = judge(report);
	if (report->account.workload && scope->seeks_victims)
		seek_victims(report);
	choose_headline(report);
	report->sleeps = judge_sleeps(report);
	return report;
}

struct report *report_new(struct account *account, const struct scope *scope)
{
	return report_with_history(account, scope, NULL, false);
}

struct report *report_in_brief(struct account *account, const struct scope *scope)
{
	struct report *report = start_report(account, scope, NULL, false);

	report->brief = true;
	if (find_exposure(report)) {
		report->verdict = VERDICT_AFFECTED;
		return report;
	}
	find_ibrs(report);
	report->verdict = judge(report);
	return report;
}
