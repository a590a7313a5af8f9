// SPDX-License-Identifier: GPL-2.0-only
#include "advise/report.h"

#include <stdlib.h>

#include "advise/compose.h"
#include "advise/findings.h"
#include "lib/fail.h"

/* Over a long run, what exposed a CPU may be gone by the end, and leave no finding. */
static const char *find_past_exposure(struct report *report)
{
	for_each_cpu(cpu, &report->victims) {
		struct span exposed = report->account.cpus[cpu].exposed;

		if (over_threshold(report, exposed) == YES)
			return say(report,
				   "CPU %d was exposed for %s of the time, by something that has "
				   "since changed.",
				   cpu, say_share(report, exposed));
	}
	return NULL;
}

static void judge(struct report *report)
{
	const struct finding *worst = report->nr_findings ? report->findings[0] : NULL;
	enum verdict found = worst ? worst->verdict : VERDICT_CLEAR;

	report->verdict = VERDICT_AFFECTED;
	report->summary = found == VERDICT_AFFECTED ? worst->text : find_past_exposure(report);
	if (report->summary)
		return;

	report->verdict = found == VERDICT_AT_RISK ? found : VERDICT_UNKNOWN;
	report->summary = found == VERDICT_AT_RISK ? worst->text : find_doubt(report);
	if (report->summary)
		return;

	report->verdict = VERDICT_CLEAR;
	report->summary = say_why_clear(report);
}

struct report *report_new(struct account *interval, const struct scope *scope)
{
	static void (*const finders[])(struct report *) = {
		find_drift,	 find_idle_ibrs,   find_offline_ibrs,  find_self_ibrs,
		find_guest_ibrs, find_kernel_ibrs, find_task_controls,
	};
	struct report *report = must_calloc(1, sizeof(*report));
	const struct machine *machine = &report->account.machine;

	report->account = *interval;
	report->threshold = scope->threshold;
	report->shown = scope->all_cpus ? machine->present : scope->cpus;
	cpuset_and(&report->shown, &machine->present);
	report->victims = report->shown;
	cpuset_and(&report->victims, &machine->online);
	machine_add_siblings(machine, &report->shown);

	for_each_entry(find, finders)
		(*find)(report);
	judge(report);
	add_notes(report);
	return report;
}

void report_free(struct report *report)
{
	if (!report)
		return;
	for (size_t i = 0; i < report->nr_findings; i++) {
		free(report->findings[i]->causes.items);
		free(report->findings[i]->fixes);
		free(report->findings[i]);
	}
	for (size_t i = 0; i < report->nr_strings; i++)
		free(report->strings[i]);
	free(report->strings);
	free(report->findings);
	free(report->notes.items);
	account_free(&report->account);
	free(report);
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { "clear", "unknown", "at-risk", "affected" };

	return names[verdict];
}
