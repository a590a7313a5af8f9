// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/fields.h"

#include <stdlib.h>

#include "lib/text.h"
#include "view/table/cell.h"
#include "view/screen/bar.h"
#include "view/screen/marks.h"

#define SMALLEST_BAR 6
#define GOOD_BAR     10 /* what a figure that can be spared must leave, at least */
#define LARGEST_BAR  50
#define LEAST_THREAD 30 /* columns, with less than which siblings go one above another */
#define STATE_WIDTH  7	/* "99-100" and a glyph */
#define NEEDED	     3
#define LEAST_NAME   7
#define AS_THE_NAMES 0

/*
 * From left to right. Those of the lowest rank are taken first, and those up to NEEDED even at
 * the cost of a good bar. A figure replaces any that tells the same in less room.
 */
static const struct cpu_figure {
	const char *id;
	int width;
	int rank;
	bool of_ibrs;
	const char *replaces;
} figures[] = {
	{ "busy", 5, 5 },
	{ "kernel", 5, 4 },
	{ "exposed", 8, 8, true },
	{ "idle_ibrs_on", 7, 7, true },
	{ "spec_ctrl", 5, 3, true },
	{ "bits", -15, 9, true, "spec_ctrl" },
	{ "idle_rate", 6, 2 },
	{ "thread", AS_THE_NAMES, 1 },
	{ "pid", 7, 6 },
};

/* A negative width sets the text to the left. */
static int figure_width(const struct fields *fields, const struct cpu_figure *figure)
{
	return figure->width == AS_THE_NAMES ? -fields->name_width : figure->width;
}

static int width_of(const struct fields *fields, unsigned int mask)
{
	int width = 0;

	for (int i = 0; i < ARRAY_SIZE(figures); i++)
		if (mask & BIT(i))
			width += 1 + abs(figure_width(fields, &figures[i]));
	return width;
}

static unsigned int with_figure(unsigned int mask, const struct cpu_figure *figure)
{
	for (int i = 0; figure->replaces && i < ARRAY_SIZE(figures); i++)
		if (text_is(figures[i].id, figure->replaces))
			mask &= ~BIT(i);
	return mask | BIT(figure - figures);
}

/* The figure that the cores are sorted by comes before all. */
static int rank_of(const struct cpu_figure *figure, const struct scene *scene)
{
	bool sorted = text_is(figure->id, cores_sort(&scene->cores)->column);

	if (figure->of_ibrs && scene->cores.by_sharing && !sorted)
		return -1;
	return sorted && !figure->replaces && !text_is(figure->id, "exposed") ? 0 : figure->rank;
}

static void choose_figures(struct fields *fields, const struct scene *scene, int room)
{
	int good_bar = MAX(room / 4, GOOD_BAR);

	fields->name_width = MAX(MIN(scene->cores.longest_name, room - 1 - SMALLEST_BAR),
				 LEAST_NAME);
	for (int rank = 0; rank <= ARRAY_SIZE(figures); rank++) {
		for_each_entry(figure, figures) {
			unsigned int more = with_figure(fields->figures, figure);

			if (rank_of(figure, scene) == rank &&
			    room - width_of(fields, more) >=
				    (rank > NEEDED ? good_bar : SMALLEST_BAR))
				fields->figures = more;
		}
	}
	fields->bar_width = MAX(MIN(room - width_of(fields, fields->figures), LARGEST_BAR), 1);
}

static int state_width(const struct report *report, int state)
{
	return MAX((int)strlen(report->machine->states[state].name) + 1, STATE_WIDTH);
}

static int states_width(const struct report *report, unsigned int states)
{
	int width = 0;

	for_each_state(state, states)
		width += state_width(report, state);
	return width;
}

static void choose_states(struct fields *fields, const struct report *report)
{
	for_each_cpu(cpu, &report->shown) {
		unsigned int states = column_states(report, cpu);

		fields->states |= states;
		for (enum answer on = UNKNOWN; on <= YES; on++)
			fields->states_where[on] |= states &
						    account_states_where(&report->account, cpu, on);
	}
}

struct fields fields_choose(const struct scene *scene, int room, bool by_state)
{
	const struct report *report = scene->report;
	int threads = MAX(scene->cores.tally.most_threads, 1), label, least;
	struct fields fields = {
		.cpu_width = MAX(snprintf(NULL, 0, "%d", report->machine->nr_cpus - 1), 3),
		.marks_width = scene->cores.tally.most_marks,
	};

	if (by_state)
		choose_states(&fields, report);
	fields.has_ibrs_line = fields.states && ibrs_is_in_play(report);
	label = fields.cpu_width + fields.marks_width + 1;
	least = fields.states ? label + states_width(report, fields.states) - 1 : LEAST_THREAD;

	room -= CORE_WIDTH;
	fields.lines = howmany(threads, MAX(room / (least + DIVIDER_WIDTH), 1));
	fields.across = howmany(threads, fields.lines);
	fields.width = room / fields.across - DIVIDER_WIDTH;
	if (!fields.states)
		choose_figures(&fields, scene, fields.width - label);
	return fields;
}

enum style fields_heading_style(const struct scene *scene, const char *id)
{
	return text_is(id, cores_sort(&scene->cores)->column) ? STYLE_ACCENT : STYLE_STRONG;
}

void fields_draw_headings(const struct fields *fields, const struct scene *scene, struct pen *pen)
{
	const struct report *report = scene->report;

	pen_cell(pen, fields_heading_style(scene, "cpu"), fields->cpu_width, "CPU");
	pen->x += fields->marks_width;
	for_each_state(state, fields->states)
		pen_print(pen, STYLE_STRONG, "%*s ", state_width(report, state) - 1,
			  report->machine->states[state].name);
	if (fields->states)
		return;

	pen->x++;
	pen_cell(pen, STYLE_STRONG, -fields->bar_width, "Time");
	for (int i = 0; i < ARRAY_SIZE(figures); i++) {
		if (!(fields->figures & BIT(i)))
			continue;
		pen->x++;
		pen_cell(pen, fields_heading_style(scene, figures[i].id),
			 figure_width(fields, &figures[i]), column_find(figures[i].id)->heading);
	}
}

/* Whether all CPUs agree on IBRS in a state; if so, @on is what they say. */
static bool is_unanimous(const struct fields *fields, int state, enum answer *on)
{
	int answers = 0;

	for (enum answer each = UNKNOWN; each <= YES; each++) {
		if (fields->states_where[each] & BIT(state)) {
			*on = each;
			answers++;
		}
	}
	return answers == 1;
}

void fields_draw_ibrs(const struct fields *fields, const struct report *report, struct pen *pen)
{
	pen->x += fields->cpu_width + fields->marks_width;
	for_each_state(state, fields->states) {
		enum answer on = UNKNOWN;
		const char *word = is_unanimous(fields, state, &on) ? column_on_off(on) : "varies";

		pen_print(pen, on == NO ? STYLE_PLAIN : ibrs_style(report, on), "%*s ",
			  state_width(report, state) - 1, word ?: "?");
	}
}

enum style fields_style(const struct report *report, int cpu, const char *id)
{
	struct value value = column_find(id)->get(report, cpu);
	enum answer exposed = over_threshold(report, report->account.cpus[cpu].exposed);

	if (value.type == VALUE_UNKNOWN || value.type == VALUE_ABSENT)
		return STYLE_FAINT;
	if (text_is(id, "exposed") && exposed != NO)
		return exposed == YES ? STYLE_HARM : STYLE_RISK;
	if (text_is(id, "shared") && cpu_is_shared(report, cpu) == YES)
		return STYLE_SHARED;
	if (text_is(id, "thread") && exposed == YES)
		return STYLE_STRONG;
	return value.type == VALUE_SHARE && value.number < 0.0005 ? STYLE_FAINT : STYLE_PLAIN;
}

void fields_draw_figure(struct pen *pen, const struct report *report, int cpu, const char *id,
			int width)
{
	char cell[CELL_SIZE];

	cell_within(column_find(id), report, cpu, abs(width), cell);
	pen_cell(pen, fields_style(report, cpu, id), width, cell);
}

static void draw_states(const struct fields *fields, const struct report *report, int cpu,
			struct pen *pen)
{
	for_each_state(state, fields->states) {
		const struct state_time *in = &report->account.cpus[cpu].states[state];
		enum part part = bar_idle_part(fields->has_ibrs_line ? in->ibrs.on : NO);
		bool has = column_states(report, cpu) & BIT(state);
		enum style style = part == PART_HELD ? bar_style(report, part) : STYLE_PLAIN;
		char cell[CELL_SIZE] = "-";
		enum answer on;

		if (has)
			cell_of_state(report, cpu, state, cell);
		pen_cell(pen,
			 has && in->ns.max >= 0.0005 * report->account.ns ? style : STYLE_FAINT,
			 state_width(report, state) - 1, cell);
		if (has && fields->has_ibrs_line && !is_unanimous(fields, state, &on))
			bar_draw_part(pen, report, part, 1);
		else
			pen->x++;
	}
}

static void draw_figures(const struct fields *fields, const struct report *report, int cpu,
			 struct pen *pen)
{
	for (int i = 0; i < ARRAY_SIZE(figures); i++) {
		if (!(fields->figures & BIT(i)))
			continue;
		pen->x++;
		fields_draw_figure(pen, report, cpu, figures[i].id,
				   figure_width(fields, &figures[i]));
	}
}

void fields_draw(const struct fields *fields, const struct report *report, int cpu, struct pen *pen)
{
	enum answer offline_ibrs = report->account.cpus[cpu].offline_ibrs.on;

	pen_print(pen, STYLE_PLAIN, "%*d", fields->cpu_width, cpu);
	marks_draw(pen, marks_of(report, cpu));
	pen->x = pen->left + fields->cpu_width + fields->marks_width;
	if (!fields->states) {
		pen->x++;
		bar_draw(pen, report, cpu, fields->bar_width);
	}
	if (!report_is_online(report, cpu) && !ibrs_is_in_play(report))
		pen_print(pen, STYLE_FAINT, " offline");
	else if (!report_is_online(report, cpu))
		pen_print(pen, ibrs_style(report, offline_ibrs), " offline, IBRS %s",
			  column_on_off(offline_ibrs) ?: "?");
	else if (fields->states)
		draw_states(fields, report, cpu, pen);
	else
		draw_figures(fields, report, cpu, pen);
}
