// SPDX-License-Identifier: GPL-2.0-only
/* Draws a run's story: each series over time with the changes marked, and then its episodes. */
#include "view/html/chart.h"
#include "view/html/markup.h"
#include "view/html/sections.h"
#include "view/say_time.h"
#include "view/sharing_text.h"
#include "view/story.h"

/* The page lists so many episodes of each verdict, and so many other changes. */
#define MAX_TOLD 40

#define NR_TICKS 3

static const struct {
	const char *title, *word;
	enum fill fill;
} plots[NR_SERIES] = {
	{ "Exposed: running beside a sibling that held IBRS", "exposed", FILL_EXPOSED },
	{ "Shared: running beside a sibling that ran or polled", "shared", FILL_SHARED },
	{ "Waited: ready to run, with no CPU", "waited", FILL_WAITED },
};

static double place(const struct story *story, struct moment moment)
{
	return (moment.ns - story_start(story).ns) / (story_end(story).ns - story_start(story).ns);
}

static void put_axes(const struct story *story, FILE *out)
{
	int last = story->nr_points - 1, ticks = MIN(last, NR_TICKS);

	for (int percent = 0; percent <= 100; percent += 50)
		chart_y_tick(out, percent / 100.0, say("%d%%", percent));
	for (int tick = 0; tick <= ticks; tick++) {
		struct moment moment = story->points[last * tick / ticks].moment;
		double ns = story_end(story).ns - story_start(story).ns;

		chart_x_tick(out, place(story, moment),
			     say_time(ns > 3 * 24 * 60 * MINUTE_NS ? "%b %d" :
				      ns > 20 * MINUTE_NS	   ? "%R" :
								     "%T",
				      moment.wall_ns));
	}
}

static void put_point(const struct story *story, int index, enum series series, FILE *out)
{
	struct moment from = story->points[index - 1].moment, to = story->points[index].moment;
	struct span x = { place(story, from), place(story, to) };
	struct span share = story_share(story, index, series);

	chart_box(out, plots[series].fill, x, (struct span){ 0, share.min }, NULL);
	chart_box(out, FILL_DOUBT, x, share, NULL);
	chart_segment(out, FILL_NONE, x.min, x.max,
		      say("%s to %s: %s %s", story_clock(story, from), story_clock(story, to),
			  plots[series].word, say_percentage(share)));
}

/* The changes of one step share a mark. */
static void put_changes(const struct story *story, FILE *out)
{
	const struct setting_change *end = story->changes + story->nr_changes;
	const char *text = NULL;

	for (const struct setting_change *change = story->changes; change < end; change++) {
		text = say_joined(text, "\n", say_change(change));
		if (change + 1 < end && change[1].to.ns == change->to.ns)
			continue;
		chart_mark(out, (place(story, change->from) + place(story, change->to)) / 2,
			   say("%s\n%s", story_clock(story, change->to), text));
		text = NULL;
	}
}

static void put_plots(const struct report *report, FILE *out)
{
	static const char *const labels[NR_FILLS] = { [FILL_DOUBT] =
							      "known only to lie in this range" };
	const struct story *story = report->story;
	const struct point *last = &story->points[story->nr_points - 1];
	bool waits = report->workload && !report->workload->time->waits_unknown, doubt = false;

	html_paragraph(out,
		       say("Each chart shows the share of the time for the worst %s of each "
			   "moment, in means of %s. Times are in the zone %s.%s",
			   report->workload ? "thread or CPU" : "CPU",
			   say_duration(story->points[1].moment.ns - story_start(story).ns),
			   say_time("%z", last->moment.wall_ns),
			   story->nr_changes ? " A dashed line marks a change of a setting." : ""));
	for (int series = ibrs_is_in_play(report) ? SERIES_EXPOSED : SERIES_SHARED;
	     series < (waits ? NR_SERIES : SERIES_WAITED); series++) {
		chart_plot(out, plots[series].title);
		put_axes(story, out);
		for (int i = 1; i < story->nr_points; i++)
			put_point(story, i, series, out);
		put_changes(story, out);
		chart_end(out);
		doubt |= last->ns[series].max > last->ns[series].min;
	}
	if (doubt)
		chart_legend(out, labels);
}

void section_timeline(const struct report *report, FILE *out)
{
	struct html_reader rows = html_reader(out);

	if (!report->story || !report->account.ns)
		return;
	html_section(out, "timeline", "Over time");
	put_plots(report, out);
	explain_story(report->story, MAX_TOLD, &rows.reader);
	html_section_end(out);
}
