/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Names in UTF-8. The locale decides what lib/text.h takes as printable: a program starts in the C
 * locale, where that is ASCII alone, and stays there if it writes for other programs.
 */
#ifndef LIB_UTF8_H
#define LIB_UTF8_H

#include <stdio.h>
#include <wchar.h>

#include "lib/base.h"

/* From now on, text keeps its UTF-8. The second does so only if that is the user's encoding. */
void utf8_keep(void);
void utf8_keep_for_user(void);

/*
 * Reads the character at the start of @text, and returns its length in bytes. A byte that begins no
 * printable character is read as '?', as are those of a character that hides or reorders text.
 */
size_t utf8_next(const char *text, wchar_t *c);

static inline bool utf8_continues(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* How many of a terminal's columns @text takes, and how many of its bytes fit in @columns. */
int utf8_width(const char *text);
size_t utf8_fit(const char *text, size_t columns);

/* Prints JSON in ASCII, with an escape for every other character. */
void utf8_print_escaped(const char *json, FILE *out);

#endif
