/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads numbered lines. Unlike getline(), it stops at a line that would use up the memory. */
#ifndef RECORD_LINES_H
#define RECORD_LINES_H

#include "record/source.h"

/* A sample of 8,192 CPUs, the most that Linux can be built for, takes about 12 MiB at worst. */
#define LONGEST_LINE_MIB 32

struct place {
	off_t offset;
	long line; /* The first is 1. */
};

/* The text has no white space or byte order mark around it, and no NUL after it. */
struct line {
	struct place place;
	const char *text;
	size_t length;
	bool has_newline;
};

struct lines {
	struct source source;
	struct place next;

	char *buffer;
	size_t size, start, end; /* What lies from @start to @end has yet to be handed out. */
};

/* The arguments are those of source_open(). These fail with EX_DATAERR. */
void lines_open(struct lines *lines, const char *name, int fd, bool is_part);
void lines_close(struct lines *lines);
void lines_seek(struct lines *lines, struct place place);

/* Gives the next line that is not blank, until the next call. Returns false at the end. */
bool lines_next(struct lines *lines, struct line *line);

/*
 * Gives the next @size bytes as they are, until the next call; or NULL if fewer are left. It reads
 * no more than that, and they stay the next until they are skipped.
 */
const char *lines_peek(struct lines *lines, size_t size);
void lines_skip(struct lines *lines, size_t size);

/* Returns how many bytes can be peeked at without reading any. */
static inline size_t lines_in_hand(const struct lines *lines)
{
	return lines->end - lines->start;
}

/* Returns whether another line is known to follow, without reading any more. */
bool lines_more_in_hand(const struct lines *lines);

#endif
