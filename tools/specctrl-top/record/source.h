/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the bytes of a file or a pipe, and decompresses them if they are not text. */
#ifndef RECORD_SOURCE_H
#define RECORD_SOURCE_H

#include <sys/types.h>

#include "lib/base.h"

struct source {
	const char *name;
	int fd;
	bool can_seek;
	off_t origin; /* The descriptor was here when we got it. */
	off_t offset; /* This many bytes, as decompressed, come before the next one. */

	struct archive *archive; /* It is NULL for a file that is not compressed. */
	char *block;
	size_t unread; /* This much of @block was read to tell the kind, and is still to be used. */
};

/* "-" is the standard input. These fail with EX_DATAERR. */
void source_open(struct source *source, const char *path);
void source_close(struct source *source);

/* Returns 0 at the end. */
size_t source_read(struct source *source, char *buffer, size_t size);

/* To go back in a compressed file is to decompress it again from its start. */
void source_seek(struct source *source, off_t offset);

#endif
