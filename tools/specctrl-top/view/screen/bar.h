/* SPDX-License-Identifier: GPL-2.0-only */
/* How a CPU spent an interval, as the parts of a stacked bar. */
#ifndef VIEW_SCREEN_BAR_H
#define VIEW_SCREEN_BAR_H

#include "view/screen/pen.h"

/* From left to right. */
enum part {
	PART_EXPOSED,
	PART_MAYBE_EXPOSED,
	PART_SHARED,
	PART_BUSY,
	PART_HELD,
	PART_UNKNOWN,
	PART_IDLE,
	NR_PARTS
};

void bar_draw(struct pen *pen, const struct report *report, int cpu, int width);

/* The part that says the most about a CPU. Of two CPUs', the lesser says the more. */
enum part bar_main_part(const struct report *report, int cpu);

/* Idle time in which the IBRS bit was so. */
enum part bar_idle_part(enum answer ibrs_on);

enum style bar_style(const struct report *report, enum part part);
void bar_draw_part(struct pen *pen, const struct report *report, enum part part, int width);

/* The legend: in a line, or with a line for each part. */
void bar_explain_briefly(struct pen *pen, const struct report *report);
void bar_explain(struct pen *pen, const struct report *report);

#endif
