// SPDX-License-Identifier: GPL-2.0-only
#include "record/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"

#define FIRST_SIZE (64UL << 10)
/* More than a sample of CPU_LIMIT CPUs can take. */
#define LONGEST_LINE (64UL << 20)

static __noreturn void cannot_read(const struct lines *lines)
{
	fail(EX_DATAERR, "cannot read %s: %m", lines->name);
}

void lines_open(struct lines *lines, const char *path)
{
	bool standard = text_is(path, "-");

	*lines = (struct lines){ .name = standard ? "the input" : path, .next.line = 1 };
	lines->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			       open(path, O_RDONLY | O_CLOEXEC);
	if (lines->fd < 0)
		cannot_read(lines);
	lines->next.offset = lseek(lines->fd, 0, SEEK_CUR);
	lines->can_seek = lines->next.offset >= 0;
	lines->size = FIRST_SIZE;
	lines->buffer = must(malloc(lines->size));
}

void lines_close(struct lines *lines)
{
	close(lines->fd);
	free(lines->buffer);
}

void lines_seek(struct lines *lines, struct place place)
{
	if (lseek(lines->fd, place.offset, SEEK_SET) < 0)
		fail(EX_DATAERR, "cannot go back in %s: %m", lines->name);
	lines->next = place;
	lines->start = 0;
	lines->end = 0;
}

static bool read_more(struct lines *lines)
{
	ssize_t count;

	lines->end -= lines->start;
	if (lines->start)
		memmove(lines->buffer, lines->buffer + lines->start, lines->end);
	lines->start = 0;

	if (lines->end == LONGEST_LINE)
		fail(EX_DATAERR, "%s, line %ld: longer than any line of a recording", lines->name,
		     lines->next.line);
	if (lines->end == lines->size) {
		lines->size *= 2;
		lines->buffer = must(realloc(lines->buffer, lines->size));
	}
	count = TEMP_FAILURE_RETRY(
		read(lines->fd, lines->buffer + lines->end, lines->size - lines->end));
	if (count < 0)
		cannot_read(lines);
	lines->end += count;
	return count;
}

bool lines_next(struct lines *lines, struct line *line)
{
	const char *newline;
	size_t length = 0;

	do {
		const char *text = lines->buffer + lines->start;

		newline = memchr(text + length, '\n', lines->end - lines->start - length);
		length = newline ? (size_t)(newline + 1 - text) : lines->end - lines->start;
	} while (!newline && read_more(lines));

	*line = (struct line){ lines->next, lines->buffer + lines->start, length };
	lines->start += length;
	lines->next.offset += (off_t)length;
	lines->next.line += !!newline;
	return length;
}
