// SPDX-License-Identifier: GPL-2.0-only
/* Draws a run's history: each series over time with the changes marked, and then its episodes. */
#include "view/html/chart.h"
#include "view/html/markup.h"
#include "view/html/sections.h"
#include "view/words/say_time.h"
#include "view/words/sharing_text.h"
#include "view/report/history_text.h"

/* The page lists so many episodes of each verdict, and so many other changes. */
#define MAX_TOLD 40

#define NR_TICKS 3

/* An episode that is a smaller part of the run than this would be a speck, and gets a pin. */
#define LEAST_WIDTH 0.01

static const struct {
	const char *title, *word;
	enum fill fill;
} plots[NR_SERIES] = {
	{ "Exposed: running beside a sibling that held IBRS", "exposed", FILL_EXPOSED },
	{ "Shared: running beside a sibling that ran or polled", "shared", FILL_SHARED },
	{ "Waited: ready to run, with no CPU", "waited", FILL_WAITED },
};

static double place(const struct history *history, struct moment moment)
{
	return (moment.ns - history_start(history).ns) /
	       (history_end(history).ns - history_start(history).ns);
}

static const char *say_tick(const struct history *history, struct moment moment)
{
	struct moment start = history_start(history), end = history_end(history);
	const char *text = say_time(end.ns - start.ns > 20 * MINUTE_NS ? "%R" : "%T",
				    moment.wall_ns);

	if (day_changes(start.wall_ns, end.wall_ns))
		text = say("%s\n%s", text, say_time("%F", moment.wall_ns));
	if (zone_changes(start.wall_ns, end.wall_ns))
		text = say("%s\n%s", text, say_time("%z", moment.wall_ns));
	return text;
}

static void put_axes(const struct history *history, FILE *out)
{
	int last = history->nr_points - 1, ticks = MIN(last, NR_TICKS);

	for (int percent = 0; percent <= 100; percent += 50)
		chart_y_tick(out, percent / 100.0, say("%d%%", percent));
	for (int tick = 0; tick <= ticks; tick++) {
		struct moment moment = history->points[last * tick / ticks].moment;

		chart_x_tick(out, place(history, moment), say_tick(history, moment));
	}
}

/* Returns whether there were any. */
static bool put_pins(const struct history *history, enum series series, FILE *out)
{
	bool any = false;

	for (size_t i = 0; i < history->nr_episodes; i++) {
		const struct episode *episode = &history->episodes[i];
		double from = place(history, episode->from), to = place(history, episode->to);

		if (episode->series != series || to - from >= LEAST_WIDTH ||
		    episode->peak.share.min < LEAST_SHARE)
			continue;
		chart_pin(out, plots[series].fill, (from + to) / 2, episode->peak.share.min,
			  say("%s to %s: %s up to %s", history_clock(history, episode->from),
			      history_clock(history, episode->to), plots[series].word,
			      say_percentage(episode->peak.share)));
		any = true;
	}
	return any;
}

static const char *say_zone(const struct history *history)
{
	uint64_t from_ns = history_start(history).wall_ns, to_ns = history_end(history).wall_ns;

	if (zone_changes(from_ns, to_ns))
		return "Each time has its zone, as summer time may change it.";
	return say("Times are in the zone %s.", say_time("%z", to_ns));
}

static void put_point(const struct history *history, int index, enum series series, FILE *out)
{
	struct moment from = history->points[index - 1].moment, to = history->points[index].moment;
	struct span x = { place(history, from), place(history, to) };
	struct span share = history_share(history, index, series);

	chart_box(out, plots[series].fill, x, (struct span){ 0, share.min }, NULL);
	chart_box(out, FILL_DOUBT, x, share, NULL);
	chart_segment(out, FILL_NONE, x.min, x.max,
		      say("%s to %s: %s %s", history_clock(history, from),
			  history_clock(history, to), plots[series].word, say_percentage(share)));
}

/* The changes of one step share a mark. */
static void put_changes(const struct history *history, FILE *out)
{
	const struct setting_change *end = history->changes + history->nr_changes;
	const char *text = NULL;

	for (const struct setting_change *change = history->changes; change < end; change++) {
		text = say_joined(text, "\n", say_change(change));
		if (change + 1 < end && change[1].to.ns == change->to.ns)
			continue;
		chart_mark(out, (place(history, change->from) + place(history, change->to)) / 2,
			   say("%s\n%s", history_clock(history, change->to), text));
		text = NULL;
	}
}

static void put_plots(const struct report *report, FILE *out)
{
	static const char *const labels[NR_FILLS] = { [FILL_DOUBT] =
							      "known only to lie in this range" };
	const struct history *history = report->history;
	const struct point *last = &history->points[history->nr_points - 1];
	bool waits = report->workload && !report->workload->time->waits_unknown;
	bool doubt = false, pins = false;

	html_paragraph(
		out, say("Each chart shows the share of the time for the worst %s of each "
			 "moment, in means of %s. %s%s",
			 report->workload ? "thread or CPU" : "CPU",
			 say_duration(history->points[1].moment.ns - history_start(history).ns),
			 say_zone(history),
			 history->nr_changes ? " A dashed line marks a change of a setting." : ""));
	for (int series = ibrs_is_in_play(report) ? SERIES_EXPOSED : SERIES_SHARED;
	     series < (waits ? NR_SERIES : SERIES_WAITED); series++) {
		chart_plot(out, plots[series].title);
		put_axes(history, out);
		for (int i = 1; i < history->nr_points; i++)
			put_point(history, i, series, out);
		pins |= put_pins(history, series, out);
		put_changes(history, out);
		chart_end(out);
		doubt |= last->ns[series].max > last->ns[series].min;
	}
	if (pins)
		html_paragraph(out,
			       "An arrow marks an episode that is too short to see at this scale, "
			       "drawn wider than it was and as high as its peak.");
	if (doubt)
		chart_legend(out, labels);
}

void section_timeline(const struct report *report, FILE *out)
{
	struct html_reader rows = html_reader(out);

	if (!report->history || !report->account.ns)
		return;
	html_section(out, "timeline", "Over time");
	put_plots(report, out);
	explain_history(report->history, MAX_TOLD, &rows.reader);
	html_section_end(out);
}
