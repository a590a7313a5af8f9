// SPDX-License-Identifier: GPL-2.0-only
#include "record/lines.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

#define FIRST_SIZE	(64UL << 10)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void lines_open(struct lines *lines, const char *name, int fd, bool is_part)
{
	*lines = (struct lines){ .next.line = 1, .size = FIRST_SIZE };
	source_open(&lines->source, name, fd, is_part);
	lines->buffer = must(malloc(lines->size));
}

void lines_close(struct lines *lines)
{
	source_close(&lines->source);
	free(lines->buffer);
}

void lines_seek(struct lines *lines, struct place place)
{
	off_t buffered_from = lines->source.offset - (off_t)lines->end;

	lines->next = place;
	if (place.offset >= buffered_from && place.offset <= lines->source.offset) {
		lines->start = place.offset - buffered_from;
		return;
	}
	source_seek(&lines->source, place.offset);
	lines->start = 0;
	lines->end = 0;
}

static bool read_more(struct lines *lines, size_t most)
{
	size_t count;

	lines->end -= lines->start;
	if (lines->start)
		memmove(lines->buffer, lines->buffer + lines->start, lines->end);
	lines->start = 0;

	if (lines->end >> 20 == LONGEST_LINE_MIB)
		fail(EX_DATAERR, "%s, line %ld: longer than %d MiB, which is the limit",
		     lines->source.name, lines->next.line, LONGEST_LINE_MIB);
	if (lines->end == lines->size) {
		lines->size *= 2;
		lines->buffer = must(realloc(lines->buffer, lines->size));
	}
	count = source_read(&lines->source, lines->buffer + lines->end,
			    MIN(lines->size - lines->end, most));
	lines->end += count;
	return count;
}

static bool take_line(struct lines *lines, struct line *line)
{
	const char *newline;
	size_t length = 0;

	do {
		const char *text = lines->buffer + lines->start;

		newline = memchr(text + length, '\n', lines->end - lines->start - length);
		length = newline ? (size_t)(newline + 1 - text) : lines->end - lines->start;
	} while (!newline && read_more(lines, SIZE_MAX));

	*line = (struct line){ lines->next, lines->buffer + lines->start, length, newline };
	lines->start += length;
	lines->next.offset += (off_t)length;
	lines->next.line += line->has_newline;
	return length;
}

const char *lines_peek(struct lines *lines, size_t size)
{
	while (lines_in_hand(lines) < size)
		if (!read_more(lines, size - lines_in_hand(lines)))
			return NULL;
	return lines->buffer + lines->start;
}

void lines_skip(struct lines *lines, size_t size)
{
	lines_seek(lines, (struct place){ lines->next.offset + (off_t)size, lines->next.line });
}

/* A power cut leaves NULs where the end of the file was to be. */
static bool is_padding(char c)
{
	return !c || isspace((unsigned char)c);
}

/* Editors and mailers add blank lines, carriage returns and a byte order mark. */
static void trim(struct line *line)
{
	const char *start = line->text, *end = start + line->length;

	if (line->length >= strlen(BYTE_ORDER_MARK) &&
	    !memcmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		start += strlen(BYTE_ORDER_MARK);
	while (start < end && isspace((unsigned char)*start))
		start++;
	while (end > start + 1 && is_padding(end[-1]))
		end--;
	line->text = start;
	line->length = end - start;
}

bool lines_next(struct lines *lines, struct line *line)
{
	while (take_line(lines, line)) {
		trim(line);
		if (line->length)
			return true;
	}
	return false;
}

bool lines_more_in_hand(const struct lines *lines)
{
	for (size_t i = lines->start; i < lines->end; i++)
		if (!is_padding(lines->buffer[i]))
			return true;
	return false;
}
