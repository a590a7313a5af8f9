/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses numbers strictly, copies strings within bounds, and makes them safe to print. */
#ifndef LIB_TEXT_H
#define LIB_TEXT_H

#include <string.h>

#include "lib/base.h"

/* Walks the lines of @rest, a char * that is consumed. */
#define for_each_line(line, rest) for (char *line; (line = strsep(&(rest), "\n"));)

static inline bool text_is(const char *a, const char *b)
{
	return !strcmp(a, b);
}

/* Returns what follows @prefix in @text, or NULL if @text does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

/* The whole of @text, which may be NULL, must be the number. Otherwise @value is left alone. */
bool text_to_long(const char *text, int base, long *value);
bool text_to_signed(const char *text, long *value); /* Only this one takes a minus sign. */
bool text_to_u64(const char *text, int base, uint64_t *value);

/* Reads y, n, 1, 0, on, off and the like, as the kernel's kstrtobool() does. */
enum answer text_to_answer(const char *text);

char *text_trim(char *text);

/* Returns how much of @text fits in @room columns, breaking at a space if there is one. */
size_t text_fit(const char *text, size_t room);

/* Copies the value of the first "@key: value" line of @text, which may be NULL. */
bool text_field(const char *text, const char *key, char *value, size_t size);

/*
 * Puts '?' for each byte that is not printable (see utf8.h): no escape code then reaches a
 * terminal.
 */
void text_make_printable(char *text);

/* Copies as much as fits, made printable. */
void text_copy(char *to, size_t size, const char *from);
#define text_set(array, from) text_copy(array, sizeof(array), from)

/* Appends as much as fits, after @separator unless @to is empty. */
__printf(4, 5) void text_append(char *to, size_t size, const char *separator, const char *format,
				...);
#define text_add(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

#endif
