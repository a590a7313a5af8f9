// SPDX-License-Identifier: GPL-2.0-only
#include "view/report/history_text.h"

#include "view/words/actor_text.h"
#include "view/words/tenant_text.h"
#include "view/words/gap_text.h"
#include "view/words/say_time.h"

/* A change explains an episode's beginning or end if it came no further from it than this. */
#define NEAR_NS (5.0 * NSEC_PER_SEC)

static double length_ns(const struct episode *episode)
{
	return episode->to.ns - episode->from.ns;
}

static double history_ns(const struct history *history)
{
	return history_end(history).ns - history_start(history).ns;
}

const char *episode_name(const struct episode *episode)
{
	if (episode->incident.lost_ns && episode->series != SERIES_SHARED)
		return finding_kinds[episode->incident.kind].id;
	return episode->verdict == VERDICT_CLEAR ? "sharing" : verdict_name(episode->verdict);
}

const char *history_clock(const struct history *history, struct moment moment)
{
	return say_time_within(moment.wall_ns, history_start(history).wall_ns,
			       history_end(history).wall_ns);
}

/* "03:10:00 to 03:20:00 (10m)" */
static const char *episode_when(const struct history *history, const struct episode *episode)
{
	return say("%s to %s (%s)", history_clock(history, episode->from),
		   history_clock(history, episode->to), say_duration(length_ns(episode)));
}

static const char *say_peak(const struct episode *episode, const char *up_to)
{
	static const char *const verbs[NR_SERIES] = { "was exposed", "shared its core",
						      "waited for a CPU" };
	const struct peak *peak = &episode->peak;
	const char *who = say("%s (pid %d)", peak->thread.comm, peak->thread.pid);

	if (peak->cpu >= 0)
		who = peak->thread.tid ? say("CPU %d, running %s,", peak->cpu, who) :
					 say("CPU %d", peak->cpu);
	return say("%s %s for %s%s of the time", who, verbs[episode->series], up_to,
		   say_percentage(peak->share));
}

static const char *say_victim(const struct actor *victim)
{
	if (victim->kind == ACTOR_OTHER)
		return say_tenant(&victim->tenant);
	return victim->kind ? say_actor(victim) : "The workload";
}

static const char *say_incident(const struct episode *episode)
{
	const struct incident *incident = &episode->incident;
	enum figure figure = finding_kinds[incident->kind].figure;
	const char *who = say_victim(&incident->victim);
	const char *share = say_percentage(episode->peak.share);
	const char *text;

	if (figure == FIGURE_LONGEST_STALL)
		text = say("%s stalled for up to %s", who, say_length(incident->longest_stall_ns));
	else if (figure == FIGURE_INTERRUPTED)
		text = say("%s was interrupted for up to %s of the time", who, share);
	else
		text = say("%s %s for up to %s of the time", who,
			   figure == FIGURE_SHARED ? "shared its core" : "waited for a CPU", share);
	if (incident->culprit.kind != ACTOR_UNKNOWN)
		text = say("%s, %s %s", text, figure == FIGURE_SHARED ? "beside" : "behind",
			   say_actor(&incident->culprit));
	if (incident->longest_stall_ns && figure != FIGURE_LONGEST_STALL)
		text = say("%s, and stalled for up to %s", text,
			   say_length(incident->longest_stall_ns));
	return text;
}

const char *history_incident_text(const struct history *history, const struct episode *episode)
{
	return say("%s, from %s", say_incident(episode), episode_when(history, episode));
}

/* "CPU 2, running l2fwd (pid 812), was exposed for up to 100% of the time." */
static const char *episode_text(const struct episode *episode)
{
	if (episode->incident.lost_ns)
		return say("%s.", say_incident(episode));
	if (episode->peak.share.max < LEAST_SHARE)
		return "Nothing was exposed.";
	return say("%s.", say_peak(episode, "up to "));
}

/* "--from 4h56m40s --to 5h6m40s" */
static const char *episode_options(const struct history *history, const struct episode *episode)
{
	if (history->start_moves)
		return say("--from @%.3f --to @%.3f", (double)episode->from.wall_ns / NSEC_PER_SEC,
			   (double)episode->to.wall_ns / NSEC_PER_SEC);
	return say("--from %s --to %s", say_duration(episode->from.ns),
		   say_duration(episode->to.ns));
}

const char *say_change(const struct setting_change *change)
{
	return say("%s %.200s -> %.200s", change->id, change->before ?: "?", change->after ?: "?");
}

/* The worst minute of @series in a sentence, or NULL if there was none of it. */
static const char *history_worst_text(const struct history *history, enum series series)
{
	const struct episode *worst = &history->worst[series];

	/* In a run of about a minute, the worst one is the whole. */
	if (worst->peak.share.max < LEAST_SHARE || history_ns(history) <= length_ns(worst))
		return NULL;
	return say("In the worst minute, from %s, %s.", history_clock(history, worst->from),
		   say_peak(worst, ""));
}

/* Returns "14m of the 2h, in 2 episodes", or NULL if they are none or fill the run. */
static const char *say_episodes(const struct history *history, enum verdict verdict)
{
	double ns = 0;
	int count = 0;

	for (size_t i = 0; i < history->nr_episodes; i++) {
		if (history->episodes[i].verdict != verdict)
			continue;
		count++;
		ns += length_ns(&history->episodes[i]);
	}
	if (!count || ns > 0.99 * history_ns(history))
		return NULL;
	return say("%s of the %s, in %s", say_duration(ns), say_duration(history_ns(history)),
		   count == 1 ? "one episode" : say("%d episodes", count));
}

const char *history_summary(const struct report *report)
{
	const struct history *history = report->history;
	const char *affected = say_episodes(history, VERDICT_AFFECTED);
	const char *at_risk = say_episodes(history, VERDICT_AT_RISK);
	bool several = report->nr_findings > 1 && report->findings[1]->verdict == VERDICT_AFFECTED;

	if (affected)
		return say_joined(say("%s was affected for %s.", several ? "The machine" : "It",
				      affected),
				  " ", history_worst_text(history, SERIES_EXPOSED));
	if (at_risk && report->verdict < VERDICT_AT_RISK)
		return say("It was at risk for %s.", at_risk);
	return report->verdict == VERDICT_UNKNOWN ? history_worst_text(history, SERIES_EXPOSED) :
						    NULL;
}

static double gravity(const struct episode *episode)
{
	return episode->incident.lost_ns ?: length_ns(episode);
}

/* Hours of sharing must not crowd out a stall, so each is ranked among its own kind. */
static bool is_told(const struct history *history, const struct episode *episode, int most)
{
	int graver = 0;

	for_each_episode(other, history)
		graver += other->verdict == episode->verdict &&
			  (episode->verdict != VERDICT_CLEAR || other->series == episode->series) &&
			  (gravity(other) > gravity(episode) ||
			   (gravity(other) == gravity(episode) && other < episode));
	return graver < most;
}

static double distance_ns(const struct setting_change *change, struct moment moment)
{
	return fmax(fmax(change->from.ns - moment.ns, moment.ns - change->to.ns), 0);
}

/* Lists the changes at @edge of an episode that are no nearer to its @other edge. */
static const char *say_changes_at(const struct history *history, struct moment edge,
				  struct moment other, bool *told)
{
	const char *text = NULL;

	for (int i = 0; i < history->nr_changes; i++) {
		double ns = distance_ns(&history->changes[i], edge);

		if (ns > NEAR_NS || ns > distance_ns(&history->changes[i], other))
			continue;
		text = say_joined(text, "; ", say_change(&history->changes[i]));
		told[i] = true;
	}
	return text;
}

static void explain_episode(const struct history *history, const struct episode *episode,
			    bool *told, struct reader *reader)
{
	explain_paragraph(reader, PARAGRAPH_TEXT, episode_name(episode),
			  say("%s: %s", episode_when(history, episode), episode_text(episode)));
	explain_paragraph(reader, PARAGRAPH_TEXT, "  at start",
			  say_changes_at(history, episode->from, episode->to, told));
	explain_paragraph(reader, PARAGRAPH_TEXT, "  at end",
			  say_changes_at(history, episode->to, episode->from, told));
	if (length_ns(episode) < history_ns(history))
		explain_paragraph(reader, PARAGRAPH_ARGUMENTS, "  select",
				  episode_options(history, episode));
}

static void explain_worst(const struct history *history, enum series series, struct reader *reader)
{
	const char *text = history_worst_text(history, series);

	explain_paragraph(reader, PARAGRAPH_TEXT, "Worst", text);
	if (text)
		explain_paragraph(reader, PARAGRAPH_ARGUMENTS, "  select",
				  episode_options(history, &history->worst[series]));
}

static void explain_gaps(const struct history *history, struct reader *reader)
{
	const struct gaps *gaps = &history->gaps;

	for (const struct gap *gap = gaps->list; gap < gaps->list + gaps->nr_listed; gap++)
		explain_paragraph(reader, PARAGRAPH_TEXT, "Gap",
				  say("%s to %s (%s): %s.", history_clock(history, gap->from),
				      history_clock(history, gap->to), say_duration(gap_ns(gap)),
				      gap_cause_text(gap->cause)));
}

void explain_history(const struct history *history, int most, struct reader *reader)
{
	long left_out = history->changes_dropped + history->incidents_dropped, listed = 0;
	bool told[MAX_CHANGES] = {};

	explain_paragraph(reader, PARAGRAPH_TEXT, "Run",
			  say("%s from %s", say_duration(history_ns(history)),
			      say_date(history_start(history).wall_ns)));
	for (size_t i = 0; i < history->nr_episodes; i++) {
		if (is_told(history, &history->episodes[i], most))
			explain_episode(history, &history->episodes[i], told, reader);
		else
			left_out++;
	}
	for (int series = 0; series < NR_SERIES; series++)
		explain_worst(history, series, reader);
	explain_gaps(history, reader);

	for (int i = 0; i < history->nr_changes; i++) {
		const struct setting_change *change = &history->changes[i];

		if (told[i])
			continue;
		if (listed++ < most)
			explain_paragraph(reader, PARAGRAPH_TEXT, "Change",
					  say("%s: %s", history_clock(history, change->to),
					      say_change(change)));
		else
			left_out++;
	}
	if (left_out)
		explain_paragraph(reader, PARAGRAPH_TEXT, "More",
				  say("%ld shorter episodes and later changes are left out here; "
				      "--json lists more.",
				      left_out));
}

const char *history_part_note(const struct report *report)
{
	const struct history *history = report->history;

	if (!history || (!history_start(history).ns && !history->leaves_out_end))
		return NULL;
	return say("This is a part of the recording, from %s to %s. It tells nothing of the rest.",
		   history_clock(history, history_start(history)),
		   history_clock(history, history_end(history)));
}

const char *history_loss_note(const struct report *report)
{
	const struct history *history = report->history;
	const char *text = NULL;

	if (history && history->was_cut_short)
		text = say("The recording was cut short after %s, and what followed is lost.",
			   history_clock(history, history_end(history)));
	if (history && history->gaps.count)
		text = say_joined(
			text, " ",
			say("The recording has %ld gap%s, of which nothing is known: %s%s.",
			    history->gaps.count, history->gaps.count == 1 ? "" : "s",
			    say_duration(history->gaps.ns),
			    history->gaps.count == 1 ? "" : " in all"));
	return text;
}
