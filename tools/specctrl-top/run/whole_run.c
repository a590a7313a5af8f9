// SPDX-License-Identifier: GPL-2.0-only
#include "run/whole_run.h"

#include <stdlib.h>

#include "account/account.h"
#include "account/window.h"
#include "advise/advise.h"
#include "advise/incidents.h"
#include "advise/timeline.h"
#include "lib/fail.h"
#include "view/words/settings.h"

/* Shorter intervals are joined into one step, which bounds the steps in a minute. */
#define SHORTEST_STEP_NS (SHORTEST_SECOND_NS / 2)

/* Samples are taken a little early or late, and thirty intervals of 2 s are still a minute. */
#define SHORTEST_MINUTE_NS (MINUTE_NS - 0.25 * NSEC_PER_SEC)

struct whole_run {
	struct scope scope;
	struct account sum, step; /* These are the first half's, and the rest the second half's. */
	bool has_steps;
	struct account second; /* the steps that have yet to join the minute */
	struct window minute;
	struct timeline timeline;
	struct report *last_step;
	struct moment resumes; /* after a gap that the history has yet to cross; else zero */
};

struct whole_run *whole_run_new(const struct scope *scope, const struct sample *first,
				double offset_ns)
{
	struct whole_run *run = must_calloc(1, sizeof(*run));
	struct account start;

	account_between(&start, first, first);
	run->scope = *scope;
	run->last_step = report_in_brief(&start, scope);
	run->timeline.history = history_new((struct moment){ offset_ns, first->wall_ns });
	return run;
}

static void judge_minute(struct whole_run *run, bool at_end)
{
	struct report *report = report_in_brief(&run->minute.sum, &run->scope);

	timeline_add_minute(&run->timeline, report,
			    at_end || report->account.ns >= SHORTEST_MINUTE_NS);
	report->account = (struct account){}; /* It is still the window's. */
	report_free(report);
}

static void end_second(struct whole_run *run)
{
	window_add(&run->minute, &run->second, SHORTEST_MINUTE_NS);
	judge_minute(run, false);
}

/* A minute holds sixty seconds, which is too many to keep every thread of each. */
static void add_to_second(struct whole_run *run, const struct account *step)
{
	struct account outline = *step;

	outline.workload = workload_outline(step->workload);
	account_add_copy(&run->second, &outline);
	workload_free(outline.workload);
}

static void cross_gap(struct whole_run *run)
{
	struct peak unknown[NR_SERIES];

	for (int series = 0; series < NR_SERIES; series++)
		unknown[series] = (struct peak){ -1, .share = { 0, 1 } };
	history_add_step(run->timeline.history, run->resumes, unknown);
	run->resumes = (struct moment){};
}

void whole_run_judge(struct whole_run *run, struct account *account)
{
	struct history *history = run->timeline.history;
	struct moment from;
	struct report *step;

	if (run->resumes.ns)
		cross_gap(run);
	from = history_end(history);
	run->has_steps = true;
	add_to_second(run, account);
	step = report_in_brief(account, &run->scope);
	timeline_add_step(&run->timeline, step);
	if (run->second.ns >= SHORTEST_SECOND_NS)
		end_second(run);

	for (struct changed_setting change = {};
	     next_changed_setting(run->last_step, step, &change);)
		history_add_change(history, from, change.id, change.before, change.after);
	say_forget();
	report_free(run->last_step);
	run->last_step = step;
}

/* What is shorter than a minute is judged whole. */
static void end_minute(struct whole_run *run)
{
	if (run->second.nr_epochs)
		end_second(run);
	if (run->minute.sum.nr_epochs && run->minute.sum.ns < SHORTEST_MINUTE_NS)
		judge_minute(run, true);
	window_free(&run->minute);
	run->minute = (struct window){};
}

void whole_run_judge_gap(struct whole_run *run, const struct gap *gap)
{
	end_minute(run);
	gaps_add(&run->timeline.history->gaps, gap);
	if (run->has_steps)
		run->resumes = gap->to;
}

bool whole_run_sum(struct whole_run *run, struct account *interval, struct account *step)
{
	if (interval)
		account_add(&run->step, interval);
	if (!run->step.nr_epochs || (interval && run->step.ns < SHORTEST_STEP_NS))
		return false;
	account_add_copy(&run->sum, &run->step);
	*step = run->step;
	run->step = (struct account){};
	return true;
}

struct history *whole_run_history(struct whole_run *run)
{
	return run->timeline.history;
}

void whole_run_take(struct whole_run *run, struct account *interval)
{
	struct account step;

	if (whole_run_sum(run, interval, &step))
		whole_run_judge(run, &step);
}

void whole_run_skip(struct whole_run *run, const struct gap *gap)
{
	whole_run_take(run, NULL);
	whole_run_judge_gap(run, gap);
}

void whole_run_add(struct whole_run *run, const struct account *interval)
{
	struct account copy;

	account_copy(&copy, interval);
	whole_run_take(run, &copy);
}

struct report *whole_run_report(struct whole_run *run, bool by_minute)
{
	struct report *report;
	struct history *history;

	whole_run_take(run, NULL);
	end_minute(run);
	history = timeline_finish(&run->timeline, &run->sum);

	report = report_with_history(&run->sum, &run->scope, history, by_minute);
	report_free(run->last_step);
	free(run);
	return report;
}
