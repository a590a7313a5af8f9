// SPDX-License-Identifier: GPL-2.0-only
/* The help page, made from the tables of keys, of the bar's parts and of marks. */
#include "view/screen/bar.h"
#include "view/screen/beside.h"
#include "view/screen/keys.h"
#include "view/screen/marks.h"

#define NAME_WIDTH 15

static void start_section(struct pen *pen, const char *title)
{
	pen_rule(pen, title);
	pen_newline(pen);
}

static void draw_entry(struct pen *pen, enum style style, const char *name, const char *help)
{
	pen->x += 2;
	pen_cell(pen, style, -NAME_WIDTH, name);
	pen_wrap(pen, STYLE_PLAIN, help, INT_MAX);
}

void help_draw(struct scene *scene, struct pen *pen)
{
	static const char *const figures[] = { "exposed",   "shared",	 "busy",  "kernel",
					       "spec_ctrl", "idle_rate", "thread" };

	start_section(pen, "Keys");
	for (int i = 0; i < nr_bindings; i++)
		if (keys_apply(&bindings[i], scene))
			draw_entry(pen, STYLE_ACCENT, bindings[i].names, bindings[i].help);

	pen_newline(pen);
	start_section(pen, "A CPU's bar");
	bar_explain(pen, scene->report);

	pen_newline(pen);
	start_section(pen, "A thread's bar");
	beside_explain(pen);

	pen_newline(pen);
	start_section(pen, "A stall's strip");
	strip_explain(pen);

	pen_newline(pen);
	start_section(pen, "Marks");
	for (int i = 0; i < nr_marks; i++) {
		pen->x += 2;
		marks_explain(pen, BIT(i));
		pen->x = pen->left + 2 + NAME_WIDTH;
		pen_wrap(pen, STYLE_PLAIN, marks[i].help, INT_MAX);
	}

	pen_newline(pen);
	start_section(pen, "Figures");
	for_each_entry(id, figures)
		draw_entry(pen, STYLE_STRONG, column_find(*id)->heading, column_find(*id)->help);
	draw_entry(pen, STYLE_STRONG, "12-40", "known only to lie between these bounds");
	draw_entry(pen, STYLE_STRONG, "?", "not known");
	draw_entry(pen, STYLE_STRONG, "-", "there is none");
}
