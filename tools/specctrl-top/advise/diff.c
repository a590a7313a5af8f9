// SPDX-License-Identifier: GPL-2.0-only
/*
 * Exposure also goes away when the victim stops, or when its sibling gets work. So "fixed" is
 * kept for a CPU that had the same chance of being exposed both times.
 */
#include "advise/diff.h"

#include <stdlib.h>

#include "account/exposure.h"
#include "advise/compose.h"
#include "lib/fail.h"

/* Two shares are alike unless one is less than this part of the other. */
#define ALIKE 0.5

enum {
	WORSE,
	STILL_EXPOSED,
	NEWLY_EXPOSED,
	LESS_EXPOSED,
	NOT_MEASURED,
	BOUNDS,
	NOT_RUNNING,
	SIBLING_BUSY,
	DRIFT_UNREAD,
	NOT_CLEAR,
	FIXED,
	UNEXPOSED,
	NR_REASONS
};

/* In the order in which a summary gives them. */
static const struct reason reasons[NR_REASONS] = {
	[WORSE] = { "more-exposed", OUTCOME_WORSE,
		    "ran both times, with more exposure the second time" },
	[STILL_EXPOSED] = { "still-exposed", OUTCOME_EXPOSED, "stayed exposed" },
	[NEWLY_EXPOSED] = { "newly-exposed", OUTCOME_EXPOSED,
			    "ran exposed the second time, with nothing like it to compare" },
	[LESS_EXPOSED] = { "less-exposed", OUTCOME_IMPROVED,
			   "ran both times, and kept only some of the exposure" },
	[NOT_MEASURED] = { "not-measured", OUTCOME_INCONCLUSIVE,
			   "went offline or unwatched for some of the time" },
	[BOUNDS] = { "bounds", OUTCOME_INCONCLUSIVE,
		     "had an exposure whose bounds straddle the threshold: record as root" },
	[NOT_RUNNING] = { "not-running", OUTCOME_INCONCLUSIVE,
			  "ran far less the second time: record again under the same load" },
	[SIBLING_BUSY] = { "sibling-busy", OUTCOME_INCONCLUSIVE,
			   "had a busy sibling the second time: record again with it idle" },
	[DRIFT_UNREAD] = { "drift-unread", OUTCOME_INCONCLUSIVE,
			   "had drifted, and the register was not read the second time: record "
			   "again with the module or --hardware" },
	[NOT_CLEAR] = { "not-clear", OUTCOME_INCONCLUSIVE,
			"ran unexposed the second time, but without a clear verdict" },
	[FIXED] = { "fixed", OUTCOME_FIXED, "ran both times, exposed only the first time" },
	[UNEXPOSED] = { "unexposed", OUTCOME_UNEXPOSED, "stayed under the threshold" },
};

const struct cpu_interval *diff_cpu(const struct report *report, int cpu)
{
	return cpuset_has(&report->account.machine.online, cpu) ? &report->account.cpus[cpu] : NULL;
}

static enum answer is_exposed(const struct report *report, int cpu)
{
	const struct cpu_interval *result = diff_cpu(report, cpu);

	return result ? over_threshold(report, result->exposed) : NO;
}

static bool is_measured(const struct cpu_interval *result)
{
	return result && result->measured;
}

/* Exposure as a part of the time that the CPU ran, which a lighter load does not lower. */
static struct span while_running(const struct cpu_interval *result)
{
	return (struct span){ share_clamp(result->exposed.min / result->busy),
			      share_clamp(result->exposed.max / result->busy) };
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
	const struct cpu_interval *after = diff_cpu(diff->after, cpu);

	return exposure_drift(&diff->before->account, cpu) == YES && after &&
	       !after->last.hardware.taken;
}

static bool drift_unread(const struct diff *diff, int cpu)
{
	for_each_sibling(sibling, &diff->before->account.machine, cpu)
		if (drift_unread_on(diff, sibling))
			return true;
	return drift_unread_on(diff, cpu);
}

static bool sibling_got_busy(const struct diff *diff, const struct cpu_interval *before,
			     const struct cpu_interval *after)
{
	return mode_idles_in_legacy_ibrs(diff->after->account.machine.mode) &&
	       1 - after->beside_busy.max / after->busy < ALIKE * while_running(before).min &&
	       before->exposed_idle.max > 0;
}

static int judge_exposed_after(const struct diff *diff, int cpu)
{
	const struct cpu_interval *before = diff_cpu(diff->before, cpu);
	const struct cpu_interval *after = diff_cpu(diff->after, cpu);
	bool comparable = is_measured(before) && after->measured &&
			  before->busy >= ALIKE * after->busy;

	if (comparable && while_running(before).max < ALIKE * while_running(after).min)
		return WORSE;
	if (is_exposed(diff->before, cpu) != YES)
		return NEWLY_EXPOSED;
	if (is_measured(before) && after->measured && after->busy >= ALIKE * before->busy &&
	    while_running(after).max < ALIKE * while_running(before).min &&
	    !sibling_got_busy(diff, before, after))
		return LESS_EXPOSED;
	return STILL_EXPOSED;
}

static int judge_cpu(const struct diff *diff, int cpu)
{
	const struct cpu_interval *before = diff_cpu(diff->before, cpu);
	const struct cpu_interval *after = diff_cpu(diff->after, cpu);
	enum answer was = is_exposed(diff->before, cpu), is = is_exposed(diff->after, cpu);

	if (is == YES)
		return judge_exposed_after(diff, cpu);
	if (was == NO && is == NO)
		return UNEXPOSED;
	if (!is_measured(before) || !is_measured(after))
		return NOT_MEASURED;
	if (was == UNKNOWN || is == UNKNOWN)
		return BOUNDS;
	if (after->busy < ALIKE * before->busy)
		return NOT_RUNNING;
	if (sibling_got_busy(diff, before, after))
		return SIBLING_BUSY;
	if (drift_unread(diff, cpu))
		return DRIFT_UNREAD;
	if (over_threshold(diff->after, while_running(after)) != NO)
		return while_running(after).max < ALIKE * while_running(before).min ? LESS_EXPOSED :
										      STILL_EXPOSED;
	return is_clear(diff->after, cpu) ? FIXED : NOT_CLEAR;
}

/* A housekeeping CPU's load differs from run to run, and must not hide the victims' outcome. */
static bool is_bystander(const struct diff *diff, int cpu, double worst)
{
	const struct cpu_interval *before = diff_cpu(diff->before, cpu);

	return before && before->exposed.max < ALIKE * worst && is_clear(diff->after, cpu);
}

static void judge(struct diff *diff, const struct cpuset *victims)
{
	struct report *report = diff->after;
	struct cpuset cpus[NR_REASONS] = {};
	double worst = 0;

	for_each_cpu(cpu, &diff->before->victims)
		worst = fmax(worst, diff_cpu(diff->before, cpu)->exposed.min);
	for_each_cpu(cpu, victims) {
		int id = judge_cpu(diff, cpu);

		diff->reasons[cpu] = &reasons[id];
		if (id == UNEXPOSED || (id != FIXED && is_bystander(diff, cpu, worst)))
			continue;
		cpuset_add(&cpus[id], cpu);
		diff->outcome = MAX(diff->outcome, reasons[id].outcome);
	}
	for (int id = 0; id < NR_REASONS; id++)
		if (!cpuset_empty(&cpus[id]))
			diff->summary = say_joined(report, diff->summary, " ",
						   say(report, "%s %s.",
						       say_cpus(report, &cpus[id]),
						       reasons[id].text));
}

static void judge_without_victims(struct diff *diff)
{
	diff->summary = "No CPU reached the threshold in either recording.";
	if (diff->before->verdict == VERDICT_CLEAR && diff->after->verdict == VERDICT_CLEAR)
		return;
	diff->outcome = OUTCOME_INCONCLUSIVE;
	diff->summary = "No CPU reached the threshold in either recording, so only the verdicts "
			"tell: record both with the victim running.";
}

struct diff *diff_new(struct account *before, struct account *after, const struct scope *scope)
{
	struct diff *diff = must_calloc(1, sizeof(*diff));
	struct cpuset victims;

	diff->before = report_new(before, scope);
	diff->after = report_new(after, scope);
	diff->shown = diff->before->shown;
	cpuset_or(&diff->shown, &diff->after->shown);
	diff->reasons = must_calloc(cpuset_last(&diff->shown) + 1, sizeof(struct reason *));
	victims = diff->before->victims;
	cpuset_or(&victims, &diff->after->victims);

	diff_add_changes(diff);
	judge(diff, &victims);
	if (!diff->summary)
		judge_without_victims(diff);
	return diff;
}

void diff_free(struct diff *diff)
{
	report_free(diff->before);
	report_free(diff->after);
	free(diff->changes);
	free(diff->reasons);
	free(diff);
}

const char *outcome_name(enum outcome outcome)
{
	static const char *const names[] = {
		"unexposed", "fixed", "inconclusive", "improved", "exposed", "worse",
	};

	return names[outcome];
}
