// SPDX-License-Identifier: GPL-2.0-only
/*
 * Exposure also goes away when the victim stops, or when its sibling gets work. So "fixed" is
 * kept for a CPU that had the same chance of being exposed both times.
 */
#include <stdlib.h>

#include "advise/advise.h"
#include "advise/workload.h"
#include "lib/fail.h"

/* Two shares are alike unless one is less than this part of the other. */
#define ALIKE 0.5

/* What one CPU did in one run, in shares of that run. */
struct side {
	enum answer exposed;
	bool measured; /* throughout */
	double busy;
	struct span share; /* exposed */
	struct span
		while_running; /* the same, of the time that it ran: a lighter load is no less */
};

static struct side side_of(const struct report *report, int cpu)
{
	const struct account *account = &report->account;
	struct side side = { NO };
	const struct cpu_time *time;

	if (!cpuset_has(&report->machine->present, cpu))
		return side;
	time = &account->cpus[cpu];
	side.exposed = victim_suffers(report, cpu, MEASURE_EXPOSED);
	side.measured = time->measured_ns == account->ns;
	side.busy = victim_time(report, cpu, MEASURE_RAN).min / account->ns;
	side.share = account_shares(account, victim_time(report, cpu, MEASURE_EXPOSED));
	side.while_running = (struct span){ clamp_to(side.share.min / side.busy, 1),
					    clamp_to(side.share.max / side.busy, 1) };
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

static bool drift_unread_on(const struct diff *diff, int cpu)
{
	return reading_ibrs_drift(&diff->before->account.cpus[cpu].drift) == YES &&
	       report_is_online(diff->after, cpu) && !diff->after->account.cpus[cpu].hardware.taken;
}

static bool drift_unread(const struct diff *diff, int cpu)
{
	for_each_sibling(sibling, diff->before->machine, cpu)
		if (drift_unread_on(diff, sibling))
			return true;
	return drift_unread_on(diff, cpu);
}

static bool sibling_got_busy(const struct diff *diff, int cpu, const struct side *before)
{
	const struct cpu_time *after = &diff->after->account.cpus[cpu];

	return mode_idles_in_legacy_ibrs(diff->after->machine->mode) &&
	       1 - after->beside_busy.max / after->busy.min < ALIKE * before->while_running.min &&
	       account_held_beside(&diff->before->account, cpu, ACTIVITY_IDLE).max > 0;
}

static enum change judge_cpu(const struct diff *diff, int cpu)
{
	struct side before = side_of(diff->before, cpu), after = side_of(diff->after, cpu);
	bool measured = before.measured && after.measured;
	bool less = after.while_running.max < ALIKE * before.while_running.min;
	struct span if_always_running = { after.while_running.min * diff->after->account.ns,
					  after.while_running.max * diff->after->account.ns };

	if (after.exposed == YES) {
		if (measured && before.busy >= ALIKE * after.busy &&
		    before.while_running.max < ALIKE * after.while_running.min)
			return CHANGE_MORE_EXPOSED;
		if (before.exposed != YES)
			return CHANGE_NEWLY_EXPOSED;
		return measured && after.busy >= ALIKE * before.busy && less &&
				       !sibling_got_busy(diff, cpu, &before) ?
			       CHANGE_LESS_EXPOSED :
			       CHANGE_STILL_EXPOSED;
	}
	if (before.exposed == NO && after.exposed == NO)
		return CHANGE_UNEXPOSED;
	if (!measured)
		return CHANGE_NOT_MEASURED;
	if (before.exposed == UNKNOWN || after.exposed == UNKNOWN)
		return CHANGE_BOUNDS;
	if (after.busy < ALIKE * before.busy)
		return CHANGE_NOT_RUNNING;
	if (sibling_got_busy(diff, cpu, &before))
		return CHANGE_SIBLING_BUSY;
	if (drift_unread(diff, cpu))
		return CHANGE_DRIFT_UNREAD;
	if (over_threshold(diff->after, if_always_running) != NO)
		return less ? CHANGE_LESS_EXPOSED : CHANGE_STILL_EXPOSED;
	return is_clear(diff->after, cpu) ? CHANGE_FIXED : CHANGE_NOT_CLEAR;
}

/* A housekeeping CPU's load differs from run to run, and must not hide the victims' outcome. */
static bool is_bystander(const struct diff *diff, int cpu, double worst)
{
	return cpuset_has(&diff->before->victims, cpu) &&
	       side_of(diff->before, cpu).share.max < ALIKE * worst && is_clear(diff->after, cpu);
}

static void judge(struct diff *diff)
{
	struct cpuset victims = diff->before->victims;
	double worst = 0;

	for_each_cpu(cpu, &victims)
		worst = fmax(worst, side_of(diff->before, cpu).share.min);
	cpuset_or(&victims, &diff->after->victims);
	for_each_cpu(cpu, &victims) {
		enum change change = judge_cpu(diff, cpu);

		diff->changes[cpu] = change;
		if (change == CHANGE_UNEXPOSED ||
		    (change != CHANGE_FIXED && is_bystander(diff, cpu, worst)))
			continue;
		cpuset_add(&diff->telling, cpu);
		diff->outcome = MAX(diff->outcome, outcome_of(change));
	}
	if (cpuset_empty(&diff->telling) &&
	    (diff->before->verdict != VERDICT_CLEAR || diff->after->verdict != VERDICT_CLEAR))
		diff->outcome = OUTCOME_INCONCLUSIVE;
}

struct diff *diff_new(struct account *before, struct account *after, const struct scope *scope)
{
	struct diff *diff = must_calloc(1, sizeof(*diff));

	diff->before = report_new(before, scope);
	diff->after = report_new(after, scope);
	diff->shown = diff->before->shown;
	cpuset_or(&diff->shown, &diff->after->shown);
	diff->changes = must_calloc(cpuset_last(&diff->shown) + 1, sizeof(*diff->changes));
	judge(diff);
	return diff;
}

void diff_free(struct diff *diff)
{
	report_free(diff->before);
	report_free(diff->after);
	free(diff->changes);
	free(diff);
}
