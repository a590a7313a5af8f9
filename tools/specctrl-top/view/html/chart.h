/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of charts. Places are shares of a chart's width and height, written as percentages, so
 * that a chart fits any screen while its text and its patterns keep their size.
 */
#ifndef VIEW_HTML_CHART_H
#define VIEW_HTML_CHART_H

#include <stdio.h>

#include "model/span.h"

/* Those that matter differ in pattern as well as in colour. */
enum fill {
	FILL_EXPOSED,
	FILL_SHARED,
	FILL_INTERRUPT,
	FILL_POLL,
	FILL_WAITED,
	FILL_ALONE,
	FILL_DOUBT,
	FILL_NONE, /* this only takes the pointer, to show a value */
	NR_FILLS
};

void chart_put_patterns(FILE *out);

/* @labels has an entry for each fill, and NULL for those that are not in the chart. */
void chart_legend(FILE *out, const char *const labels[NR_FILLS]);

/* A plot has room for both axes, and a bar is one line high. */
void chart_plot(FILE *out, const char *title);
void chart_bar(FILE *out, const char *title);
void chart_end(FILE *out);

/* @y rises from the bottom. @value is shown on hover, and may be NULL. */
void chart_box(FILE *out, enum fill fill, struct span x, struct span y, const char *value);

static inline void chart_segment(FILE *out, enum fill fill, double from, double to,
				 const char *value)
{
	chart_box(out, fill, (struct span){ from, to }, (struct span){ 0, 1 }, value);
}

/* Writes @label in a bar, just to the right of @x. */
void chart_bar_label(FILE *out, double x, const char *label);

/* The label of a tick on the x axis may have several lines. */
void chart_x_tick(FILE *out, double x, const char *label);
void chart_y_tick(FILE *out, double y, const char *label);

/* A dashed line from top to bottom, under a mark that shows @value on hover. */
void chart_mark(FILE *out, double x, const char *value);

/* A bar of a fixed width under an arrow, for what is too brief to be seen at its true width. */
void chart_pin(FILE *out, enum fill fill, double x, double y, const char *value);

/* The axis for the bars below it, from 0 to 100%. */
void chart_percent_axis(FILE *out, const char *unit);

#endif
