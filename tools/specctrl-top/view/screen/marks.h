/* SPDX-License-Identifier: GPL-2.0-only */
/* The letters that stand beside a CPU's number. */
#ifndef VIEW_SCREEN_MARKS_H
#define VIEW_SCREEN_MARKS_H

#include "view/screen/pen.h"

struct mark {
	char letter;
	enum style style;
	const char *name;
	const char *help;
	bool (*applies)(const struct report *report, int cpu);
};

extern const struct mark marks[];
extern const int nr_marks;

/* Bit N stands for marks[N]. */
unsigned int marks_of(const struct report *report, int cpu);
void marks_draw(struct pen *pen, unsigned int mask);

/* Each letter with its name. */
void marks_explain(struct pen *pen, unsigned int mask);

#endif
