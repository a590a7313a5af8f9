// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/pen.h"

#include <stdlib.h>

#include "lib/text.h"

#define LONGEST_TEXT 2048

struct pen pen_within(const struct pen *pen, int width)
{
	struct pen inner = *pen;

	inner.left = pen->x;
	inner.right = pen->x + MIN(width, pen_room(pen));
	return inner;
}

static void put(struct pen *pen, wchar_t c)
{
	if (pen->y >= pen->top && pen->y < pen->bottom && pen_room(pen))
		mvaddnwstr(pen->y, pen->x, &c, 1);
	pen->x++;
}

void pen_repeat(struct pen *pen, enum style style, enum glyph glyph, int count)
{
	theme_use(style);
	while (count-- > 0)
		put(pen, theme_glyph(glyph));
}

void pen_print(struct pen *pen, enum style style, const char *format, ...)
{
	char text[LONGEST_TEXT];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	text_make_printable(text);

	theme_use(style);
	for (const char *c = text; *c; c++) {
		bool cut = pen_room(pen) == 1 && c[1 + strspn(c + 1, " ")];

		put(pen, cut ? theme_glyph(GLYPH_CUT) : *c);
	}
}

void pen_cell(struct pen *pen, enum style style, int width, const char *text)
{
	struct pen cell = pen_within(pen, abs(width));

	pen_print(&cell, style, "%*s", width, text);
	pen->x += abs(width);
}

/* @joint ends each line that another follows. */
static void wrap(struct pen *pen, enum style style, const char *text, int most_lines,
		 const char *joint)
{
	int start = pen->x, room = MAX(pen_room(pen), (int)strlen(joint) + 1);

	do {
		bool last = !--most_lines || (int)strlen(text) <= room;
		size_t length = last ? strlen(text) : text_fit(text, room - strlen(joint));

		pen->x = start;
		pen_print(pen, style, "%.*s", (int)length, text);
		text += length + strspn(text + length, " ");
		if (*text)
			pen_print(pen, STYLE_FAINT, "%s", joint);
		pen_newline(pen);
	} while (*text);
}

void pen_wrap(struct pen *pen, enum style style, const char *text, int most_lines)
{
	wrap(pen, style, text, most_lines, "");
}

/* So that it still runs when it is copied from the screen. */
void pen_wrap_command(struct pen *pen, enum style style, const char *command)
{
	wrap(pen, style, command, INT_MAX, " \\");
}

void pen_rule(struct pen *pen, const char *title)
{
	pen_repeat(pen, STYLE_FAINT, GLYPH_RULE, pen_room(pen));
	pen->x = pen->left + 1;
	if (title)
		pen_print(pen, STYLE_STRONG, " %s ", title);
}
