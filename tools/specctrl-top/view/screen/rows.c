// SPDX-License-Identifier: GPL-2.0-only
/* The two tables: a row for each core, with its threads side by side. */
#include "view/screen/fields.h"
#include "view/screen/frame.h"

/* Draws the divider before the @place-th thread of a line, and gives a pen for that thread. */
static struct pen start_thread(const struct fields *fields, struct pen *pen, int place)
{
	pen->x = pen->left + CORE_WIDTH + place * (DIVIDER_WIDTH + fields->width) + 1;
	pen_repeat(pen, STYLE_FAINT, GLYPH_DIVIDER, 1);
	return pen_within(pen, fields->width);
}

static void draw_headings(const struct fields *fields, const struct scene *scene, struct pen *pen)
{
	pen_cell(pen, fields_heading_style(scene, cores_harm(&scene->cores)), CORE_WIDTH,
		 column_find(cores_harm(&scene->cores))->heading);
	for (int place = 0; place < fields->across; place++) {
		struct pen thread = start_thread(fields, pen, place);

		fields_draw_headings(fields, scene, &thread);
	}
	pen_newline(pen);
	if (!fields->has_ibrs_line)
		return;

	pen_cell(pen, STYLE_FAINT, CORE_WIDTH, "IBRS");
	for (int place = 0; place < fields->across; place++) {
		struct pen thread = start_thread(fields, pen, place);

		fields_draw_ibrs(fields, scene->report, &thread);
	}
	pen_newline(pen);
}

static void draw_core(const struct fields *fields, const struct scene *scene, int index,
		      struct pen *pen)
{
	const struct core *core = &scene->cores.list[index];
	bool selected = index == scene->cores.selected;

	pen_repeat(pen, STYLE_ACCENT, selected ? GLYPH_CURSOR : GLYPH_BLANK, 1);
	pen->x++;
	fields_draw_figure(pen, scene->report, core->worst, cores_harm(&scene->cores),
			   EXPOSED_WIDTH);
	for (int i = 0; i < fields->lines * fields->across; i++) {
		struct pen thread = start_thread(fields, pen, i % fields->across);

		if (i < core->nr_cpus)
			fields_draw(fields, scene->report, core->cpus[i], &thread);
		if ((i + 1) % fields->across == 0)
			pen_newline(pen);
	}
}

static void draw_table(struct scene *scene, struct pen *pen, bool by_state)
{
	struct fields fields = fields_choose(scene, pen_room(pen), by_state);
	struct position *position = &scene->positions[scene->tab];
	const struct cores *cores = &scene->cores;
	int end;

	position->per_page =
		MAX((pen->bottom - pen->y - 1 - fields_heading_lines(&fields)) / fields.lines, 1);
	position_reveal(position, cores->selected, cores->count, position->per_page);
	end = MIN(position->first + position->per_page, cores->count);

	frame_draw_core_tally(scene, pen, position->first, end);
	draw_headings(&fields, scene, pen);
	for (int i = position->first; i < end; i++)
		draw_core(&fields, scene, i, pen);
	core_draw_preview(scene, pen);
}

void rows_draw_cores(struct scene *scene, struct pen *pen)
{
	draw_table(scene, pen, false);
}

void rows_draw_states(struct scene *scene, struct pen *pen)
{
	draw_table(scene, pen, true);
}

int rows_selected_height(const struct scene *scene, const struct pen *pen)
{
	return 1 + fields_choose(scene, pen_room(pen), false).lines;
}

void rows_draw_selected(struct scene *scene, struct pen *pen)
{
	struct fields fields = fields_choose(scene, pen_room(pen), false);

	draw_headings(&fields, scene, pen);
	draw_core(&fields, scene, scene->cores.selected, pen);
}
