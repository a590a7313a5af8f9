// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/pen.h"

#include <stdlib.h>

#include "lib/text.h"
#include "lib/utf8.h"

#define LONGEST_TEXT 2048

struct pen pen_within(const struct pen *pen, int width)
{
	struct pen inner = *pen;

	inner.left = pen->x;
	inner.right = pen->x + MIN(width, pen_room(pen));
	return inner;
}

/* An accent has no width, and ncurses adds it to the character before. */
static void put(struct pen *pen, wchar_t c)
{
	int width = wcwidth(c);

	if (pen->y >= pen->top && pen->y < pen->bottom && pen->x + width <= pen->right &&
	    (width || pen->x > pen->left))
		mvaddnwstr(pen->y, pen->x, &c, 1);
	pen->x += width;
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
	const char *cut = NULL;
	va_list args;
	size_t fits;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);

	fits = utf8_fit(text, pen_room(pen));
	if (pen_room(pen) && text[fits + strspn(text + fits, " ")])
		cut = text + utf8_fit(text, pen_room(pen) - 1);
	theme_use(style);
	for (const char *rest = text; *rest;) {
		wchar_t c;

		if (rest == cut) {
			int end = pen->x + utf8_width(rest);

			put(pen, theme_glyph(GLYPH_CUT));
			pen->x = end;
			break;
		}
		rest += utf8_next(rest, &c);
		if (c <= '~' || theme_has_unicode())
			put(pen, c);
		else
			for (int i = 0; i < wcwidth(c); i++)
				put(pen, '?');
	}
}

void pen_cell(struct pen *pen, enum style style, int width, const char *text)
{
	struct pen cell = pen_within(pen, abs(width));
	int spare = MAX(abs(width) - utf8_width(text), 0);

	pen_print(&cell, style, "%*s%s%*s", width > 0 ? spare : 0, "", text, width > 0 ? 0 : spare,
		  "");
	pen->x += abs(width);
}

void pen_wrap(struct pen *pen, enum style style, const char *text, int most_lines)
{
	int start = pen->x;

	do {
		bool last = !--most_lines || utf8_width(text) <= pen_room(pen);
		size_t length = last ? strlen(text) : text_fit(text, MAX(pen_room(pen), 1));

		pen_print(pen, style, "%.*s", (int)length, text);
		text += length + strspn(text + length, " ");
		pen_newline(pen);
		if (*text)
			pen->x = start;
	} while (*text);
}

/* Returns the quote that is open after the first @length bytes of @command, or 0. */
static char open_quote(const char *command, size_t length)
{
	char quote = 0;

	for (size_t i = 0; i < length; i++) {
		if (command[i] == '\\' && quote != '\'')
			i++;
		else if (command[i] == quote)
			quote = 0;
		else if (!quote && strchr("'\"", command[i]))
			quote = command[i];
	}
	return quote;
}

/*
 * Only between words may the next line be indented. Between single quotes a backslash is no
 * escape, so they are closed around the break.
 */
void pen_wrap_command(struct pen *pen, enum style style, const char *command, int most_lines)
{
	const char *text = command;
	int start = pen->x;

	for (;;) {
		size_t length = text_fit(text, MAX(pen_room(pen) - (int)strlen(" \\"), 1));
		bool between_words;
		char quote;

		if (!--most_lines || utf8_width(text) <= pen_room(pen))
			break;
		if (length > 1 && text[length - 1] == '\\')
			length--;
		pen_print(pen, style, "%.*s", (int)length, text);
		text += length;
		quote = open_quote(command, text - command);
		between_words = !quote && *text == ' ';

		pen_print(pen, STYLE_FAINT, quote == '\'' ? "'\\" : between_words ? " \\" : "\\");
		pen_newline(pen);
		if (quote == '\'') {
			pen_print(pen, STYLE_FAINT, "'");
		} else if (between_words) {
			text += strspn(text, " ");
			pen->x = start;
		}
	}
	pen_print(pen, style, "%s", text);
	pen_newline(pen);
}

void pen_rule(struct pen *pen, const char *title)
{
	pen_repeat(pen, STYLE_FAINT, GLYPH_RULE, pen_room(pen));
	pen->x = pen->left + 1;
	if (title)
		pen_print(pen, STYLE_STRONG, " %s ", title);
}
