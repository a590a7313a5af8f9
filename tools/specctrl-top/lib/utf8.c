// SPDX-License-Identifier: GPL-2.0-only
#include "lib/utf8.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

static bool locale_is_utf8(void)
{
	return !strcmp(nl_langinfo(CODESET), "UTF-8");
}

void utf8_keep(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
}

/* The user's own locale would bring its rules for case too, and in Turkish I is no capital i. */
void utf8_keep_for_user(void)
{
	setlocale(LC_CTYPE, "");
	if (locale_is_utf8())
		utf8_keep();
	else
		setlocale(LC_CTYPE, "C");
}

/* Of the characters with no width, only accents and the like are let through. */
static bool is_visible(wchar_t c)
{
	return iswprint(c) && (wcwidth(c) > 0 || iswctype(c, wctype("combining")));
}

size_t utf8_next(const char *text, wchar_t *c)
{
	size_t length;

	*c = (unsigned char)*text;
	if (*c >= ' ' && *c <= '~')
		return 1;
	length = mbrtowc(c, text, strnlen(text, MB_CUR_MAX), &(mbstate_t){});
	if (locale_is_utf8() && length > 1 && length <= MB_CUR_MAX && is_visible(*c))
		return length;
	*c = '?';
	return 1;
}

int utf8_width(const char *text)
{
	int width = 0;
	wchar_t c;

	while (*text) {
		text += utf8_next(text, &c);
		width += wcwidth(c);
	}
	return width;
}

size_t utf8_fit(const char *text, size_t columns)
{
	size_t length = 0;
	wchar_t c;

	while (text[length]) {
		size_t more = utf8_next(text + length, &c);

		if ((size_t)wcwidth(c) > columns)
			break;
		columns -= wcwidth(c);
		length += more;
	}
	return length;
}

void utf8_print_escaped(const char *json, FILE *out)
{
	while (*json) {
		size_t ascii = 0;
		wchar_t c;

		while (json[ascii] && !(json[ascii] & 0x80))
			ascii++;
		fwrite(json, 1, ascii, out);
		json += ascii;
		if (!*json)
			break;
		json += utf8_next(json, &c);
		/* JSON has UTF-16's pairs for the characters beyond 16 bits. */
		if (c > 0xffff)
			fprintf(out, "\\u%04x\\u%04x", 0xd800 + ((c - 0x10000) >> 10),
				0xdc00 + (c & 0x3ff));
		else
			fprintf(out, "\\u%04x", c);
	}
}
