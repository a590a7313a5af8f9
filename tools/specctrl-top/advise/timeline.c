// SPDX-License-Identifier: GPL-2.0-only
#include "advise/timeline.h"

#include <stdlib.h>

#include "advise/course.h"
#include "advise/workload.h"
#include "lib/fail.h"

struct pending_step {
	struct moment from, to;
	struct peak peaks[NR_SERIES];
	enum verdict verdict,
		minutes_verdict; /* its own, and the worst of the minutes that hold it */
	bool contended, minutes_contended;
};

/* Returns whether @ns is the new peak, whose owner the caller must then fill in. */
static bool raises(struct peak *peak, const struct report *report, struct span ns)
{
	struct peak other = { .share = account_shares(&report->account, ns) };
	bool exceeds = peak_exceeds(&other, peak);

	if (exceeds)
		peak->share.min = other.share.min;
	/* Another may have had more than the one that surely had the most. */
	peak->share.max = greater(peak->share.max, other.share.max);
	return exceeds;
}

/* Returns who had the most of @series in @report. */
static struct peak peak_of(const struct report *report, enum series series)
{
	static const enum figure figures[NR_SERIES] = { FIGURE_EXPOSED, FIGURE_SHARED,
							FIGURE_WAITED };
	const struct workload_report *workload = report->workload;
	struct peak peak = { -1 };

	for (size_t i = 0; workload && i < workload->threads.count; i++)
		if (raises(&peak, report, workload->threads.list[i].sums.ns[figures[series]]))
			peak.thread = workload->threads.list[i].actor->thread;
	if (series == SERIES_WAITED)
		return peak;

	/* Many short-lived threads may fill a CPU, though each one's share is small. */
	for_each_cpu(cpu, &report->victims)
		if (raises(&peak, report, victim_time(report, cpu, figures[series])))
			peak = (struct peak){ cpu, *report_victim(report, cpu), peak.share };
	return peak;
}

/* A workload has incidents instead. */
static bool is_contended(const struct report *report, const struct peak peaks[NR_SERIES])
{
	return !report->workload && peaks[SERIES_SHARED].share.min >= NOISY;
}

void timeline_add_step(struct timeline *timeline, const struct report *report)
{
	struct moment from = history_end(timeline->history);
	struct pending_step step = {
		.from = from,
		.to = { from.ns + report->account.ns, report->account.wall_ns },
		.verdict = report->verdict,
	};

	for (int series = 0; series < NR_SERIES; series++)
		step.peaks[series] = peak_of(report, series);
	step.contended = is_contended(report, step.peaks);
	history_add_step(timeline->history, step.to, step.peaks);
	course_add_step(timeline->history, report, from);
	if (timeline->last.to.ns != from.ns)
		timeline->last.report = NULL;
	incidents_add_step(timeline->history, timeline->last,
			   (struct judged_step){ report, from, step.to });
	timeline->last = (struct judged_step){ report, from, step.to };

	timeline->steps = must(reallocarray(timeline->steps, timeline->nr_steps + 1, sizeof(step)));
	timeline->steps[timeline->nr_steps++] = step;
}

static void tell_step(struct history *history, const struct pending_step *step)
{
	const struct peak *peaks = step->peaks;
	struct episode episode = { MIN(step->verdict, step->minutes_verdict), step->from, step->to,
				   SERIES_EXPOSED, peaks[SERIES_EXPOSED] };

	if (episode.verdict != VERDICT_CLEAR)
		history_add_episode(history, &episode);
	if (!step->contended || !step->minutes_contended)
		return;
	episode.verdict = VERDICT_CLEAR;
	episode.series = SERIES_SHARED;
	episode.peak = peaks[SERIES_SHARED];
	history_add_episode(history, &episode);
}

static void tell_steps_before(struct timeline *timeline, double ns)
{
	struct pending_step *steps = timeline->steps;
	size_t count = 0;

	for (; count < timeline->nr_steps && steps[count].from.ns < ns; count++)
		tell_step(timeline->history, &steps[count]);
	timeline->nr_steps -= count;
	memmove(steps, steps + count, timeline->nr_steps * sizeof(*steps));
}

static void note_victims(struct history *history, const struct report *minute)
{
	static const enum figure figures[] = { FIGURE_EXPOSED, FIGURE_IDLE_IBRS,
					       FIGURE_OFFLINE_IBRS };

	for_each_entry(figure, figures) {
		for_each_cpu(cpu, &minute->victims) {
			enum answer suffers = victim_suffers(minute, cpu, *figure);

			if (suffers == YES)
				cpuset_add(&history->suffered[*figure], cpu);
			else if (suffers == UNKNOWN)
				cpuset_add(&history->may_have_suffered[*figure], cpu);
		}
	}
}

/* A workload can run so little in each step that only their sum is affected. */
static void blame_exposed_steps(struct timeline *timeline)
{
	struct pending_step *end = timeline->steps + timeline->nr_steps;

	for (const struct pending_step *step = timeline->steps; step < end; step++)
		if (step->verdict == VERDICT_AFFECTED)
			return;
	for (struct pending_step *step = timeline->steps; step < end; step++)
		if (step->peaks[SERIES_EXPOSED].share.min)
			step->verdict = VERDICT_AFFECTED;
}

void timeline_add_minute(struct timeline *timeline, const struct report *minute, bool full)
{
	struct history *history = timeline->history;
	struct peak peaks[NR_SERIES];
	bool contended;

	/* A setting is a risk for however short a time it lasts. All else needs a whole minute. */
	if (!full && minute->verdict != VERDICT_AT_RISK)
		return;
	tell_steps_before(timeline, history_end(history).ns - minute->account.ns);
	for (size_t i = 0; i < timeline->nr_steps; i++)
		timeline->steps[i].minutes_verdict = MAX(timeline->steps[i].minutes_verdict,
							 minute->verdict);
	if (!full)
		return;

	for (int series = 0; series < NR_SERIES; series++) {
		peaks[series] = peak_of(minute, series);
		if (peak_exceeds(&peaks[series], &history->worst[series].peak))
			history->worst[series] =
				(struct episode){ minute->verdict, timeline->steps->from,
						  history_end(history), series, peaks[series] };
	}
	contended = is_contended(minute, peaks);
	for (size_t i = 0; i < timeline->nr_steps; i++)
		timeline->steps[i].minutes_contended |= contended;
	if (minute->verdict == VERDICT_AFFECTED)
		blame_exposed_steps(timeline);
	note_victims(history, minute);
}

static int by_beginning(const void *first, const void *second)
{
	const struct episode *a = first, *b = second;

	return ORDER(a->from.ns, b->from.ns)	     ?:
		       ORDER(b->verdict, a->verdict) ?:
		       ORDER(b->incident.lost_ns, a->incident.lost_ns);
}

struct history *timeline_finish(struct timeline *timeline, const struct account *sum)
{
	struct history *history = timeline->history;

	tell_steps_before(timeline, INFINITY);
	free(timeline->steps);
	incidents_drop_culprits(history, sum->workload);
	if (history->nr_episodes)
		qsort(history->episodes, history->nr_episodes, sizeof(*history->episodes),
		      by_beginning);
	return history;
}
