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
	struct span ran_ns;

	if (!cpuset_has(&report->machine->present, cpu))
		return side;
	ran_ns = victim_time(report, cpu, FIGURE_RAN);
	side = side_from(report, ran_ns, ran_ns, victim_time(report, cpu, FIGURE_EXPOSED),
			 report->threshold);
	side.suffers = victim_suffers(report, cpu, FIGURE_EXPOSED);
	side.measured = account->cpus[cpu].measured_ns == account->ns;
	return side;
}

static struct side side_with_variation(const struct compared_run *run, int cpu)
{
	struct side side = side_of(run->whole, cpu);
	struct batch batches[MAX_BATCHES] = {};

	for (int i = 0; side.measured && i < run->nr_batches; i++) {
		const struct report *batch = run->batches[i];

		batches[i] = (struct batch){ batch->account.ns,
					     victim_time(batch, cpu, FIGURE_RAN).min,
					     victim_time(batch, cpu, FIGURE_EXPOSED).min };
	}
	side.variation = variation_of(batches, run->nr_batches);
	return side;
}

/* The verdict that -c would give for @cpu alone. */
static enum verdict verdict_on(const struct report *report, int cpu)
{
	struct scope scope = { .threshold = report->threshold };
	struct account borrowed = report->account;
	struct report *alone;
	enum verdict verdict;

	cpuset_add(&scope.cpus, cpu);
	alone = report_new(&borrowed, &scope);
	verdict = alone->verdict;
	alone->account = (struct account){};
	report_free(alone);
	return verdict;
}

static enum change judge_cpu(const struct diff *diff, struct side before, struct side after,
			     int cpu)
{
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
	if (change == CHANGE_FIXED && !verdict_allows_fixed(diff, verdict_on(diff->after, cpu)))
		return CHANGE_NOT_CLEAR;
	return change;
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
	       side_of(diff->before, cpu).share.max < ALIKE * worst &&
	       side_of(diff->after, cpu).suffers == NO &&
	       verdict_allows_fixed(diff, verdict_on(diff->after, cpu));
}

static void judge_cpus(struct diff *diff, const struct compared_run *before,
		       const struct compared_run *after)
{
	struct cpuset victims = diff->before->victims;
	double worst = 0;

	for_each_cpu(cpu, &victims)
		worst = fmax(worst, side_of(diff->before, cpu).share.min);
	cpuset_or(&victims, &diff->after->victims);
	for_each_cpu(cpu, &victims) {
		enum change change = judge_cpu(diff, side_with_variation(before, cpu),
					       side_with_variation(after, cpu), cpu);

		diff->changes[cpu] = change;
		if (change == CHANGE_UNEXPOSED || was_holder(diff, cpu) ||
		    (change != CHANGE_FIXED && is_bystander(diff, cpu, worst)))
			continue;
		cpuset_add(&diff->decisive, cpu);
		diff->outcome = MAX(diff->outcome, outcome_of(change));
	}
}

static int find_leading_cpu(const struct diff *diff)
{
	double most = -1;
	int leading = -1;

	for_each_cpu(cpu, &diff->decisive) {
		double share = side_of(diff->before, cpu).share.min +
			       side_of(diff->after, cpu).share.min;

		if (outcome_of(diff->changes[cpu]) == diff->outcome && share > most) {
			leading = cpu;
			most = share;
		}
	}
	return leading;
}

static bool was_seen(const struct report *report, enum harm harm)
{
	return harm == HARM_EXPOSURE ? report->verdict == VERDICT_AFFECTED :
				       report->workload && report->workload->noisy == YES;
}

/* A harm that neither run is known to have had does not hide the cure of one that was measured. */
static enum harm find_leading_harm(const struct diff *diff)
{
	bool seen[NR_HARMS];

	for (enum harm harm = 0; harm < NR_HARMS; harm++)
		seen[harm] = was_seen(diff->before, harm) || was_seen(diff->after, harm);
	if (seen[HARM_EXPOSURE] != seen[HARM_CONTENTION])
		return seen[HARM_EXPOSURE] ? HARM_EXPOSURE : HARM_CONTENTION;
	return diff->outcome > diff_outcome(diff, HARM_CONTENTION) ? HARM_EXPOSURE :
								     HARM_CONTENTION;
}

static void free_batches(struct compared_run *run)
{
	while (run->nr_batches)
		report_free(run->batches[--run->nr_batches]);
}

struct diff *diff_new(struct compared_run *before, struct compared_run *after)
{
	struct diff *diff = must_calloc(1, sizeof(*diff));

	diff->before = before->whole;
	diff->after = after->whole;
	diff->shown = diff->before->shown;
	cpuset_or(&diff->shown, &diff->after->shown);
	diff->changes = must_calloc(cpuset_last(&diff->shown) + 1, sizeof(*diff->changes));

	if (diff->before->workload && diff->after->workload) {
		diff->workload = workload_diff_new(diff, before, after);
		diff->outcome = diff->workload->outcomes[HARM_EXPOSURE];
	} else {
		judge_cpus(diff, before, after);
	}
	if (diff->outcome == OUTCOME_UNEXPOSED &&
	    (diff->before->verdict != VERDICT_CLEAR || diff->after->verdict != VERDICT_CLEAR))
		diff->outcome = OUTCOME_INCONCLUSIVE;

	diff->leading_cpu = find_leading_cpu(diff);
	if (diff->workload) {
		diff->leading = find_leading_harm(diff);
		diff->leading_name = workload_diff_leading_name(diff);
	}
	free_batches(before);
	free_batches(after);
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
