// SPDX-License-Identifier: GPL-2.0-only
/* The list of stalls, the longest first. */
#include "lib/utf8.h"
#include "view/screen/frame.h"
#include "view/table/thread_cell.h"
#include "view/words/actor_text.h"
#include "view/words/stall_lanes.h"

/* A negative width sets a cell to the left. The culprit has the rest of the line. */
static const struct {
	const char *heading;
	int width;
} fields[] = { { "Stalled at", -12 }, { "For", 8 }, { "TID", 7 }, { "Thread", -15 }, { "CPU", 4 } };

#define FIELD_LENGTH 1

static void draw_headings(struct pen *pen)
{
	pen->x++;
	for_each_entry(field, fields) {
		pen->x++;
		pen_cell(pen, STYLE_STRONG, field->width, field->heading);
	}
	pen_print(pen, STYLE_STRONG, " Mostly behind");
	pen_newline(pen);
}

static void draw_row(const struct scene *scene, int index, struct pen *pen)
{
	const struct thread_table *table = &scene->stalls.listed;
	const struct stall *stall = &table->stalls.list[index];
	const struct actor *who = table_actor(table, stall->who);
	const struct actor *culprit = table_actor(table, stall_main_actor(&stall->behind));
	const char *const cells[ARRAY_SIZE(fields)] = {
		say_stall_time(stall),	say_stall_length(stall), say_id(who->thread.tid),
		say_actor_briefly(who), say("%d", stall->cpu),
	};
	const char *name = say_stall_culprit(scene->report, culprit);
	bool is_noisy = (double)stall->ns >= scene->report->stall_ns;

	pen_repeat(pen, STYLE_ACCENT, index == scene->stalls.selected ? GLYPH_CURSOR : GLYPH_BLANK,
		   1);
	for (int field = 0; field < ARRAY_SIZE(fields); field++) {
		pen->x++;
		pen_cell(pen, field == FIELD_LENGTH && is_noisy ? STYLE_RISK : STYLE_PLAIN,
			 fields[field].width, cells[field]);
	}
	pen->x++;
	pen_print(pen, STYLE_PLAIN, "%s",
		  utf8_width(name) <= pen_room(pen) ? name : say_actor_briefly(culprit));
	pen_newline(pen);
}

/* In the lines that the list leaves empty, if all of it fits. */
static void draw_preview(struct scene *scene, struct pen *pen)
{
	struct pen trial;

	pen_newline(pen);
	trial = pen_dry(pen);
	strip_draw(scene, &trial);
	if (trial.y <= pen->bottom)
		strip_draw(scene, pen);
}

static void draw_message(struct pen *pen, const char *text)
{
	pen->x++;
	pen_wrap(pen, STYLE_PLAIN, text, INT_MAX);
}

void stalls_draw(struct scene *scene, struct pen *pen)
{
	struct position *position = &scene->positions[VIEW_STALLS];
	const struct workload_report *workload = scene->report->workload;
	const struct stall_log *log = &scene->stalls;
	int count = (int)log->listed.stalls.count, height = MAX(pen->bottom - pen->y - 2, 1), end;

	if (!workload) {
		frame_draw_untraced(scene, pen, TRACE_THREADS);
		return;
	}
	if (!workload->time->has_stalls) {
		pen_rule(pen, "Stalls");
		pen_newline(pen);
		draw_message(
			pen,
			scene->playback->replay ?
				"They are not known: this interval was recorded without them." :
				"They are not known: only the thread tracer sees them.");
		return;
	}
	position->per_page = height;
	position_reveal(position, log->selected, count, height);
	end = MIN(position->first + height, count);
	frame_draw_tally(scene, pen,
			 &(struct list_tally){ "The longest stalls", "", NULL, true,
					       position->first, end, count, log->seconds });
	if (!count) {
		draw_message(pen, "No stall was seen.");
		return;
	}
	draw_headings(pen);
	for (int i = position->first; i < end; i++)
		draw_row(scene, i, pen);
	draw_preview(scene, pen);
}
