// SPDX-License-Identifier: GPL-2.0-only
#include "model/report.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "model/history.h"

void report_free(struct report *report)
{
	if (!report)
		return;
	for (size_t i = 0; i < report->nr_findings; i++) {
		free(report->findings[i]->fixes);
		free(report->findings[i]);
	}
	free(report->findings);
	free(report->headline.findings);
	workload_report_free(report->workload);
	sleep_report_free(report->sleeps);
	history_free(report->history);
	account_free(&report->account);
	free(report);
}

struct finding *report_add_finding(struct report *report, enum finding_id id, enum verdict verdict)
{
	struct finding *finding = must_calloc(1, sizeof(*finding));
	size_t place = report->nr_findings;

	*finding = (struct finding){ .id = id,
				     .verdict = verdict,
				     .victim = -1,
				     .sibling = -1,
				     .ns = span_exactly(NAN),
				     .present.idle = report->idle,
				     .gone.idle = report->idle };

	report->findings = must_grow(report->findings, report->nr_findings++,
				     sizeof(struct finding *));
	for (; place && report->findings[place - 1]->verdict < verdict; place--)
		report->findings[place] = report->findings[place - 1];
	report->findings[place] = finding;
	return finding;
}

void finding_add_fix(struct finding *finding, const struct fix *fix)
{
	finding->fixes = must_grow(finding->fixes, finding->nr_fixes, sizeof(*fix));
	finding->fixes[finding->nr_fixes++] = *fix;
}

struct thread_groups report_group(const struct report *report, enum group_key key,
				  enum group_key other)
{
	const struct workload_report *workload = report->workload;

	return group_threads(&workload->time->times,
			     (struct group_query){ key, other, &workload->scope,
						   report->stall_ns });
}

struct report report_as_it_was(const struct report *report, const struct finding *finding,
			       struct finding *past)
{
	struct report then = *report;

	then.idle = finding->gone.idle;
	then.machine = then.idle->machine;
	*past = *finding;
	past->present = finding->gone;
	return then;
}

const struct thread *report_victim(const struct report *report, int cpu)
{
	static const struct thread nobody;
	const struct cpu_time *time = &report->account.cpus[cpu];
	const struct actor *top_thread;

	if (!report->workload)
		return time->victim.tid || time->exposed.min ? &time->victim : &time->thread;
	top_thread = report->workload->cpus[cpu].top_thread;
	return top_thread ? &top_thread->thread : &nobody;
}
