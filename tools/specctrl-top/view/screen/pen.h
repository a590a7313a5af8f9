/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing within a rectangle. All that reaches the terminal passes here, and only if printable. */
#ifndef VIEW_SCREEN_PEN_H
#define VIEW_SCREEN_PEN_H

#include "view/screen/theme.h"

/* It may stand above or below its rectangle, and then leaves no mark: so pages scroll. */
struct pen {
	int x, y;
	int left, right, top, bottom; /* the right and the bottom are just outside */
};

static inline int pen_room(const struct pen *pen)
{
	return MAX(pen->right - pen->x, 0);
}

static inline void pen_newline(struct pen *pen)
{
	pen->x = pen->left;
	pen->y++;
}

/* A copy that leaves no mark, to find out how much room something takes. */
static inline struct pen pen_dry(const struct pen *pen)
{
	struct pen dry = *pen;

	dry.top = dry.bottom;
	return dry;
}

/* A pen for the next @width columns, from where @pen stands. */
struct pen pen_within(const struct pen *pen, int width);

/* Text that is cut short ends in a sign of that. */
__printf(3, 4) void pen_print(struct pen *pen, enum style style, const char *format, ...);
void pen_repeat(struct pen *pen, enum style style, enum glyph glyph, int count);

/* Takes up just @width columns; a negative one sets @text to the left. */
void pen_cell(struct pen *pen, enum style style, int width, const char *text);

/* These start each line where the pen stands now, and leave it on a new one. */
void pen_wrap(struct pen *pen, enum style style, const char *text, int most_lines);
void pen_wrap_command(struct pen *pen, enum style style, const char *command, int most_lines);

/* A line across, with @title near its start unless that is NULL. The pen stays on it. */
void pen_rule(struct pen *pen, const char *title);

#endif
