// SPDX-License-Identifier: GPL-2.0-only
/* The selected stall as a strip of time: the thread, its CPU and the sibling, with a legend. */
#include "view/screen/scene.h"
#include "view/words/actor_text.h"
#include "view/words/stall_lanes.h"

#define LABEL_WIDTH  10 /* " CPU 8191 " */
#define LENGTH_WIDTH 8
#define WIDEST_LANE  120

static const struct {
	enum glyph glyph;
	enum style style;
	const char *help;
} looks[NR_LOOKS] = {
	[LOOK_STALLED] = { GLYPH_WAITING, STYLE_RISK,
			   "the stall itself, or a budget that ran out" },
	[LOOK_THREAD] = { GLYPH_SHARED, STYLE_SHARED, "another thread, or a guest" },
	[LOOK_IRQ] = { GLYPH_IRQ, STYLE_RISK, "an interrupt" },
	[LOOK_POLL] = { GLYPH_POLL, STYLE_RISK, "polling" },
	[LOOK_IBRS] = { GLYPH_HELD, STYLE_HARM, "idle with legacy IBRS on" },
	[LOOK_IDLE] = { GLYPH_IDLE, STYLE_FAINT, "idle, offline, or no sibling" },
	[LOOK_UNKNOWN] = { GLYPH_UNKNOWN, STYLE_FAINT, "not known" },
};

/* The letter tells one part from the next where there is no colour, or they have the same. */
static void draw_part(struct pen *pen, const struct lane_part *part, int width)
{
	pen_print(pen, STYLE_STRONG, "%c", part->letter);
	pen_repeat(pen, looks[part->look].style, looks[part->look].glyph, width - 1);
}

static void draw_label(struct pen *pen, const char *label)
{
	pen->x++;
	pen_cell(pen, STYLE_STRONG, 1 - LABEL_WIDTH, label);
}

/* However short a part is, it has a column for its letter. */
static void draw_lane(struct pen *pen, const struct lane *lane, double whole_ns, int width)
{
	const struct lane_parts *parts = &lane->in_order;
	double ns = 0;
	int drawn = 0;

	draw_label(pen, lane->name);
	for (int i = 0; i < parts->count; i++) {
		int end, later = parts->count - 1 - i;

		ns += parts->list[i].ns;
		end = MAX(MIN((int)lround(ns / whole_ns * width), width - later), drawn + 1);
		draw_part(pen, &parts->list[i], end - drawn);
		drawn = end;
	}
	pen_newline(pen);
}

static void draw_axis(struct pen *pen, const struct stall *stall, int width)
{
	draw_label(pen, "");
	pen_print(pen, STYLE_FAINT, "0%*s", width - 1, say_stall_length(stall));
	pen_newline(pen);
}

static void draw_legend(struct pen *pen, const struct lane *lane)
{
	for (int i = 0; i < lane->legend.count; i++) {
		const struct lane_part *part = &lane->legend.list[i];

		draw_label(pen, i ? "" : lane->name);
		draw_part(pen, part, 3);
		pen_cell(pen, STYLE_PLAIN, 1 + LENGTH_WIDTH, say_length(part->ns));
		pen->x += 2;
		pen_wrap(pen, STYLE_PLAIN, part->text, INT_MAX);
	}
}

void strip_draw(struct scene *scene, struct pen *pen)
{
	const struct stall *stall = stall_log_selected(&scene->stalls);
	const struct thread_table *table = &scene->stalls.listed;
	int width = MAX(MIN(pen_room(pen) - LABEL_WIDTH - 1, WIDEST_LANE), 1);
	struct lane lanes[NR_LANES];

	if (!stall)
		return;
	stall_lanes(lanes, scene->report, table, stall);
	pen_rule(pen, say("Stall %d of %zu", scene->stalls.selected + 1, table->stalls.count));
	pen_newline(pen);
	pen->x++;
	pen_wrap(pen, STYLE_PLAIN, say_stall_title(scene->report, table, stall), INT_MAX);
	for_each_entry(lane, lanes)
		draw_lane(pen, lane, (double)stall->ns, width);
	draw_axis(pen, stall, width);
	for_each_entry(lane, lanes)
		draw_legend(pen, lane);
}

void strip_explain(struct pen *pen)
{
	for_each_entry(look, looks) {
		pen->x += 2;
		pen_repeat(pen, look->style, look->glyph, 3);
		pen->x += 2;
		pen_wrap(pen, STYLE_PLAIN, look->help, INT_MAX);
	}
}
