// SPDX-License-Identifier: GPL-2.0-only
/* The map: every core as one cell, in the order of their numbers, as large as will fit. */
#include "view/table/cell.h"
#include "view/screen/bar.h"
#include "view/screen/fields.h"
#include "view/screen/frame.h"
#include "view/screen/marks.h"

#define LABEL_WIDTH 6

/* With the gap before each. The widest has room for the figure; the narrowest has no gap. */
#define FIGURE_CELL (EXPOSED_WIDTH + 1)
static const int cell_widths[] = { FIGURE_CELL, 4, 3, 2, 1 };

/* A round number to a line makes a core easy to find from the line's label. */
static int cells_per_line(int room, int width)
{
	int cells = MAX((room - LABEL_WIDTH - 1) / width, 1);

	return cells > 8 ? cells - cells % 4 : cells;
}

static int choose_width(int count, int room, int height)
{
	for_each_entry(width, cell_widths)
		if (howmany(count, cells_per_line(room, *width)) <= height)
			return *width;
	return 1;
}

static void draw_cell(const struct report *report, const struct core *core, int width,
		      struct pen *pen)
{
	enum part part = bar_main_part(report, core->worst);
	unsigned int mask = 0;
	char cell[CELL_SIZE];

	for (int i = 0; i < core->nr_cpus; i++) {
		part = MIN(part, MAX(bar_main_part(report, core->cpus[i]), PART_SHARED));
		mask |= marks_of(report, core->cpus[i]);
	}
	if (width == EXPOSED_WIDTH && part < PART_SHARED) {
		cell_of(column_find("exposed"), report, core->worst, cell);
		pen_cell(pen, part == PART_EXPOSED ? STYLE_AFFECTED : STYLE_AT_RISK, width, cell);
		return;
	}
	/* The gravest mark, where it leaves room for the rest. */
	mask = width > 1 ? mask & -mask : 0;
	bar_draw_part(pen, report, part, width - !!mask);
	marks_draw(pen, mask);
}

static void draw_line(const struct scene *scene, int first, int end, int width, struct pen *pen)
{
	const struct cores *cores = &scene->cores;
	int start = pen->x + LABEL_WIDTH, gap = width > 1;

	pen_print(pen, STYLE_FAINT, "%*d", LABEL_WIDTH - 1, cores->list[first].cpus[0]);
	for (int i = first; i < end; i++) {
		pen->x = start + (i - first) * width + gap;
		draw_cell(scene->report, &cores->list[i], width - gap, pen);
	}
	if (cores->selected >= first && cores->selected < end) {
		pen->x = start + (cores->selected - first) * width;
		pen_print(pen, STYLE_STRONG, gap ? "[" : "@");
		pen->x += width - 1;
		pen_print(pen, STYLE_STRONG, gap ? "]" : "");
	}
	pen_newline(pen);
}

void map_draw(struct scene *scene, struct pen *pen)
{
	struct position *position = &scene->positions[VIEW_MAP];
	const struct cores *cores = &scene->cores;
	int height = MAX(pen->bottom - pen->y - 1 - rows_selected_height(scene, pen), 1);
	int width = choose_width(cores->count, pen_room(pen), height);
	int across = cells_per_line(pen_room(pen), width), first, end;

	position->per_line = across;
	position->per_page = across * height;
	position_reveal(position, cores->selected / across, howmany(cores->count, across), height);
	first = position->first * across;
	end = MIN(first + position->per_page, cores->count);

	frame_draw_core_tally(scene, pen, first, end);
	for (int i = first; i < end; i += across)
		draw_line(scene, i, MIN(i + across, end), width, pen);
	if (howmany(cores->count, across) < height)
		pen_newline(pen);
	if (cores->count)
		rows_draw_selected(scene, pen);
	core_draw_preview(scene, pen);
}
