/* SPDX-License-Identifier: GPL-2.0-only */
/* What a row says of each thread, chosen to suit the terminal's width, and how it is drawn. */
#ifndef VIEW_SCREEN_FIELDS_H
#define VIEW_SCREEN_FIELDS_H

#include "view/screen/scene.h"

#define EXPOSED_WIDTH 6 /* "99-100" */
#define CORE_WIDTH    (2 + EXPOSED_WIDTH)
#define DIVIDER_WIDTH 2

struct fields {
	int across; /* threads on a line */
	int lines;  /* for a core */
	int width;  /* for a thread */
	int cpu_width, marks_width, bar_width, name_width;
	bool has_ibrs_line;   /* under the states' names */
	unsigned int figures; /* a mask, of the table in fields.c */
	unsigned int states;
	unsigned int states_where[3]; /* by whether some CPU has IBRS on there */
};

/* For a line of @room columns: a bar and figures, or with @by_state a column for each state. */
struct fields fields_choose(const struct scene *scene, int room, bool by_state);

static inline int fields_heading_lines(const struct fields *fields)
{
	return 1 + fields->has_ibrs_line;
}

/* These draw one thread's part of a line. */
void fields_draw_headings(const struct fields *fields, const struct scene *scene, struct pen *pen);
void fields_draw_ibrs(const struct fields *fields, const struct report *report, struct pen *pen);
void fields_draw(const struct fields *fields, const struct report *report, int cpu,
		 struct pen *pen);

/* One figure from the table of columns, in the style that it deserves. */
void fields_draw_figure(struct pen *pen, const struct report *report, int cpu, const char *id,
			int width);
enum style fields_style(const struct report *report, int cpu, const char *id);
enum style fields_heading_style(const struct scene *scene, const char *id);

#endif
