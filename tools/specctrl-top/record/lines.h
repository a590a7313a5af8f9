/* SPDX-License-Identifier: GPL-2.0-only */
/* A file as numbered lines. Unlike getline(), it stops at a line that would use up the memory. */
#ifndef RECORD_LINES_H
#define RECORD_LINES_H

#include <sys/types.h>

#include "lib/base.h"

struct place {
	off_t offset;
	long line; /* counted from 1 */
};

struct line {
	struct place place;
	const char *text; /* with its newline, if it has one, and no NUL after it */
	size_t length;
};

struct lines {
	const char *name;
	int fd;
	bool can_seek;
	struct place next;

	char *buffer;
	size_t size, start, end; /* what lies from @start to @end has yet to be handed out */
};

/* "-" is the standard input. These fail with EX_DATAERR. */
void lines_open(struct lines *lines, const char *path);
void lines_close(struct lines *lines);
void lines_seek(struct lines *lines, struct place place);

/* Returns false at the end. @line holds until the next call. */
bool lines_next(struct lines *lines, struct line *line);

#endif
