// SPDX-License-Identifier: GPL-2.0-only
#include "lib/text.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/utf8.h"

bool text_to_u64(const char *text, int base, uint64_t *value)
{
	unsigned long long parsed;
	char *end;

	if (!text || !isxdigit((unsigned char)*text))
		return false;
	errno = 0;
	parsed = strtoull(text, &end, base);
	if (errno || *end)
		return false;
	*value = parsed;
	return true;
}

bool text_to_long(const char *text, int base, long *value)
{
	uint64_t parsed;

	if (!text_to_u64(text, base, &parsed) || parsed > LONG_MAX)
		return false;
	*value = (long)parsed;
	return true;
}

bool text_to_signed(const char *text, long *value)
{
	bool is_negative = text && *text == '-';

	if (!text_to_long(is_negative ? text + 1 : text, 10, value))
		return false;
	*value = is_negative ? -*value : *value;
	return true;
}

enum answer text_to_answer(const char *text)
{
	if (!text || !*text)
		return UNKNOWN;
	if (strchr("yYtT1", *text) || !strncasecmp(text, "on", 2))
		return YES;
	if (strchr("nNfF0", *text) || !strncasecmp(text, "of", 2))
		return NO;
	return UNKNOWN;
}

char *text_trim(char *text)
{
	size_t length;

	while (isspace((unsigned char)*text))
		text++;
	length = strlen(text);
	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	return text;
}

size_t text_fit(const char *text, size_t room)
{
	size_t length = utf8_fit(text, room);
	const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
	wchar_t wide;

	if (space && space > text)
		return space - text;
	return length || !*text ? length : utf8_next(text, &wide);
}

bool text_field(const char *text, const char *key, char *value, size_t size)
{
	while (text && *text) {
		const char *end = strchrnul(text, '\n');
		const char *rest = text_after(text + strspn(text, " \t"), key);

		if (rest)
			rest += strspn(rest, " \t");
		if (rest && *rest == ':') {
			rest += 1 + strspn(rest + 1, " \t");
			while (end > rest && isspace((unsigned char)end[-1]))
				end--;
			snprintf(value, size, "%.*s", (int)(end - rest), rest);
			return true;
		}
		text = *end ? end + 1 : end;
	}
	return false;
}

void text_make_printable(char *text)
{
	while (*text) {
		wchar_t c;
		size_t length = utf8_next(text, &c);

		if (c == '?')
			*text = '?';
		text += length;
	}
}

void text_copy(char *to, size_t size, const char *from)
{
	size_t length = from ? strnlen(from, size - 1) : 0;

	if (length)
		memmove(to, from, length);
	to[length] = '\0';
	text_make_printable(to);
}

void text_append(char *to, size_t size, const char *separator, const char *format, ...)
{
	size_t length = strlen(to);
	va_list args;

	if (length) {
		snprintf(to + length, size - length, "%s", separator);
		length = strlen(to);
	}
	va_start(args, format);
	vsnprintf(to + length, size - length, format, args);
	va_end(args);
}
