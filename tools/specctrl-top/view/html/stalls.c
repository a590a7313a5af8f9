// SPDX-License-Identifier: GPL-2.0-only
/* Draws when the longest stalls came, and then each as a strip of time with three lanes. */
#include "model/history.h"
#include "view/html/chart.h"
#include "view/html/markup.h"
#include "view/html/sections.h"
#include "view/words/actor_text.h"
#include "view/words/say_time.h"
#include "view/words/stall_lanes.h"

/* A part that is less of its lane than this has no room for its letter on a phone. */
#define LEAST_LETTERED 0.04

static const enum fill fills[NR_LOOKS] = {
	[LOOK_STALLED] = FILL_WAITED, [LOOK_THREAD] = FILL_SHARED, [LOOK_IRQ] = FILL_INTERRUPT,
	[LOOK_POLL] = FILL_POLL,      [LOOK_IBRS] = FILL_EXPOSED,  [LOOK_IDLE] = FILL_ALONE,
	[LOOK_UNKNOWN] = FILL_DOUBT,
};

/* By the wall clock. */
struct axis {
	uint64_t from_ns, to_ns;
};

/* A stall may have begun before the run did, and the clock may have been stepped. */
static struct axis choose_axis(const struct report *report, const struct stall **stalls, int count)
{
	uint64_t end_ns = report->account.wall_ns;
	struct axis axis = { end_ns - MIN((uint64_t)report->account.ns, end_ns), end_ns };

	if (report->history)
		axis.from_ns = MIN(axis.from_ns, history_start(report->history).wall_ns);
	for (int i = 0; i < count; i++) {
		axis.from_ns = MIN(axis.from_ns, stalls[i]->wall_ns ?: end_ns);
		axis.to_ns = MAX(axis.to_ns, stalls[i]->wall_ns);
	}
	return axis;
}

static const char *say_tick(struct axis axis, uint64_t wall_ns)
{
	const char *text = say_clock(wall_ns);

	if (axis.to_ns - axis.from_ns < 10 * NSEC_PER_SEC)
		text = say("%s.%03d", text, (int)(wall_ns % NSEC_PER_SEC / NSEC_PER_MSEC));
	if (day_changes(axis.from_ns, axis.to_ns))
		text = say("%s\n%s", text, say_time("%F", wall_ns));
	if (zone_changes(axis.from_ns, axis.to_ns))
		text = say("%s\n%s", text, say_time("%z", wall_ns));
	return text;
}

static void put_chart(const struct report *report, const struct stall **stalls, int count,
		      FILE *out)
{
	struct axis axis = choose_axis(report, stalls, count);
	uint64_t length_ns = axis.to_ns - axis.from_ns;
	double longest_ns = (double)stalls[0]->ns;

	if (!report->account.wall_ns || !length_ns)
		return;
	chart_plot(out, count == 1 ? "When the stall came" :
				     say("When the %d longest stalls came", count));
	for (int half = 0; half <= 2; half++) {
		chart_y_tick(out, half / 2.0, half ? say_length(longest_ns * half / 2) : "0");
		chart_x_tick(out, half / 2.0, say_tick(axis, axis.from_ns + length_ns / 2 * half));
	}
	for (int i = 0; i < count; i++)
		if (stalls[i]->wall_ns)
			chart_pin(out, FILL_WAITED,
				  (double)(stalls[i]->wall_ns - axis.from_ns) / (double)length_ns,
				  (double)stalls[i]->ns / longest_ns,
				  say_stall_title(report, &report->workload->time->times,
						  stalls[i]));
	chart_end(out);
}

static void put_lane(const struct lane *lane, double whole_ns, FILE *out)
{
	double x = 0;

	html_put(out, "<b>%s</b>", lane->name);
	chart_bar(out, lane->name);
	for (int i = 0; i < lane->in_order.count; i++) {
		const struct lane_part *part = &lane->in_order.list[i];
		double share = part->ns / whole_ns;

		chart_segment(out, fills[part->look], x, x + share,
			      say("%s: %s", part->text, say_length(part->ns)));
		if (share >= LEAST_LETTERED)
			chart_bar_label(out, x, say("%c", part->letter));
		x += share;
	}
	chart_end(out);

	fputs("<ul class=\"legend\">", out);
	for (int i = 0; i < lane->legend.count; i++) {
		const struct lane_part *part = &lane->legend.list[i];

		html_put(out, "<li><b>%s</b> %s: %s</li>", say("%c", part->letter), part->text,
			 say_length(part->ns));
	}
	fputs("</ul>\n", out);
}

static void put_strip(const struct report *report, const struct stall *stall, FILE *out)
{
	const struct thread_table *table = &report->workload->time->times;
	struct lane lanes[NR_LANES];

	stall_lanes(lanes, report, table, stall);
	html_put(out, "<div class=\"stall\"><h3>%s</h3>\n<div class=\"strip\">",
		 say_stall_title(report, table, stall));
	for_each_entry(lane, lanes)
		put_lane(lane, (double)stall->ns, out);
	fputs("</div></div>\n", out);
}

void section_stalls(const struct report *report, FILE *out)
{
	const struct stall *stalls[MAX_STALLS_REPORTED];
	int count = report->workload ? workload_stalls(report->workload, stalls) : 0, noisy = 0;

	if (!count)
		return;
	while (noisy < count && (double)stalls[noisy]->ns >= report->stall_ns)
		noisy++;
	html_section(out, "stalls", "Stalls");
	html_paragraph(out, "In a stall a thread is ready to run, and makes no progress.");
	put_chart(report, stalls, count, out);
	html_paragraph(out, say(noisy ? "Those that reached %s follow, the longest first. %s" :
					"None reached %s. The longest follows. %s",
				say_length(report->stall_ns),
				"A strip runs from the start of its stall to the end, with a lane "
				"each for the thread, its CPU and that CPU's sibling."));
	for (int i = 0; i < MAX(noisy, 1); i++)
		put_strip(report, stalls[i], out);
	html_section_end(out);
}
