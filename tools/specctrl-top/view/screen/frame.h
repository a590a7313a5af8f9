/* SPDX-License-Identifier: GPL-2.0-only */
/* What surrounds every view: the title, the verdict, the legend and the keys. */
#ifndef VIEW_SCREEN_FRAME_H
#define VIEW_SCREEN_FRAME_H

#include "view/screen/scene.h"

/* Draws at the top and the bottom of @pen's rectangle, and leaves it what lies between. */
void frame_draw(struct scene *scene, struct pen *pen);

/* A list, of whose @count rows those from @first to before @end are in sight. */
struct list_tally {
	const char *title, *filter;
	const char *sort; /* or NULL */
	bool falling;
	int first, end, count;
	double seconds; /* 0 for those of the interval */
};

/* These draw the line over a list. */
void frame_draw_tally(const struct scene *scene, struct pen *pen, const struct list_tally *tally);
void frame_draw_core_tally(const struct scene *scene, struct pen *pen, int first, int end);

/* Stands in for a view that needs @tracer, where the report was made without that. */
void frame_draw_untraced(const struct scene *scene, struct pen *pen, unsigned int tracer);

/* Rules off a page, on the line under it. @words, unless NULL, say that there is more. */
void frame_draw_more(const struct pen *page, const char *words);

#endif
