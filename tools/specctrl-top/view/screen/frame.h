/* SPDX-License-Identifier: GPL-2.0-only */
/* What surrounds every view: the title, the verdict, the legend and the keys. */
#ifndef VIEW_SCREEN_FRAME_H
#define VIEW_SCREEN_FRAME_H

#include "view/screen/scene.h"

/* Draws at the top and the bottom of @pen's rectangle, and leaves it what lies between. */
void frame_draw(const struct scene *scene, struct pen *pen);

/* The line over a list of cores, of which those from @first to before @end are in sight. */
void frame_draw_tally(const struct scene *scene, struct pen *pen, int first, int end);

/* Rules off a page, on the line under it. @words, unless NULL, say that there is more. */
void frame_draw_more(const struct pen *page, const char *words);

#endif
