// SPDX-License-Identifier: GPL-2.0-only
/* Two runs, compared CPU by CPU, unless both have a workload. */
#include <stdlib.h>

#include "advise/advise.h"
#include "advise/change.h"
#include "advise/workload.h"
#include "advise/workload_diff.h"
#include "lib/fail.h"

static struct side side_of(const struct report *report, int cpu)
{
	const struct account *account = &report->account;
	struct side side = { NO };

	if (!cpuset_has(&report->machine->present, cpu))
		return side;
	side = side_from(report, victim_time(report, cpu, FIGURE_RAN),
			 victim_time(report, cpu, FIGURE_EXPOSED), report->threshold);
	side.suffers = victim_suffers(report, cpu, FIGURE_EXPOSED);
	side.measured = account->cpus[cpu].measured_ns == account->ns;
	return side;
}

/* The verdict that -c would give for @cpu alone. */
static bool is_clear(const struct report *report, int cpu)
{
	struct scope scope = { .threshold = report->threshold };
	struct account borrowed = report->account;
	struct report *alone;
	bool clear;

	cpuset_add(&scope.cpus, cpu);
	alone = report_new(&borrowed, &scope);
	clear = alone->verdict == VERDICT_CLEAR;
	alone->account = (struct account){};
	report_free(alone);
	return clear;
}

static enum change judge_cpu(const struct diff *diff, int cpu)
{
	struct side before = side_of(diff->before, cpu), after = side_of(diff->after, cpu);
	struct doubts doubts = {};
	enum change change;

	if (before.measured && after.measured) {
		const struct cpu_time *time = &diff->after->account.cpus[cpu];

		doubts.sibling_busy =
			sibling_got_busy(diff, &before, time->beside_busy.max / time->busy.min) &&
			account_held_beside(&diff->before->account, cpu, ACTIVITY_IDLE).max > 0;
		doubts.drift_unread = drift_unread(diff, cpu);
	}
	change = judge_change(&before, &after, doubts);
	return change == CHANGE_FIXED && !is_clear(diff->after, cpu) ? CHANGE_NOT_CLEAR : change;
}

/* The sibling that held IBRS runs now and then, and is exposed in its turn, but is no victim. */
static bool was_holder(const struct diff *diff, int cpu)
{
	const struct report *before = diff->before;

	if (!cpuset_has(&before->machine->present, cpu) || side_of(diff->after, cpu).suffers != NO)
		return false;
	for_each_sibling(sibling, before->machine, cpu)
		if (cpuset_has(&before->victims, sibling) &&
		    side_of(before, sibling).suffers == YES &&
		    side_of(before, cpu).share.max < ALIKE * side_of(before, sibling).share.min)
			return true;
	return false;
}

/* A housekeeping CPU's load differs from run to run, and must not hide the victims' outcome. */
static bool is_bystander(const struct diff *diff, int cpu, double worst)
{
	return cpuset_has(&diff->before->victims, cpu) &&
	       side_of(diff->before, cpu).share.max < ALIKE * worst && is_clear(diff->after, cpu);
}

static void judge_cpus(struct diff *diff)
{
	struct cpuset victims = diff->before->victims;
	double worst = 0;

	for_each_cpu(cpu, &victims)
		worst = fmax(worst, side_of(diff->before, cpu).share.min);
	cpuset_or(&victims, &diff->after->victims);
	for_each_cpu(cpu, &victims) {
		enum change change = judge_cpu(diff, cpu);

		diff->changes[cpu] = change;
		if (change == CHANGE_UNEXPOSED || was_holder(diff, cpu) ||
		    (change != CHANGE_FIXED && is_bystander(diff, cpu, worst)))
			continue;
		cpuset_add(&diff->decisive, cpu);
		diff->outcome = MAX(diff->outcome, outcome_of(change));
	}
}

struct diff *diff_new(struct account *before, const struct scope *before_scope,
		      struct account *after, const struct scope *after_scope)
{
	struct diff *diff = must_calloc(1, sizeof(*diff));

	diff->before = report_new(before, before_scope);
	diff->after = report_new(after, after_scope);
	diff->shown = diff->before->shown;
	cpuset_or(&diff->shown, &diff->after->shown);
	diff->changes = must_calloc(cpuset_last(&diff->shown) + 1, sizeof(*diff->changes));
	if (diff->before->workload && diff->after->workload) {
		diff->workload = workload_diff_new(diff);
		diff->outcome = diff->workload->outcomes[HARM_EXPOSURE];
	} else {
		judge_cpus(diff);
	}
	if (diff->outcome == OUTCOME_UNEXPOSED &&
	    (diff->before->verdict != VERDICT_CLEAR || diff->after->verdict != VERDICT_CLEAR))
		diff->outcome = OUTCOME_INCONCLUSIVE;
	return diff;
}

void diff_free(struct diff *diff)
{
	workload_diff_free(diff->workload);
	report_free(diff->before);
	report_free(diff->after);
	free(diff->changes);
	free(diff);
}
