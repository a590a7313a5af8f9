/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the bytes of a file or a pipe, and decompresses them if they are not text. */
#ifndef RECORD_SOURCE_H
#define RECORD_SOURCE_H

#include "lib/decompressor.h"

struct source {
	const char *name;
	int fd;
	bool can_seek;
	bool is_part; /* of a flight recording, which damage to one part must not end */
	off_t origin; /* The descriptor was here when we got it. */
	off_t offset; /* This many bytes, as decompressed, come before the next one. */

	struct decompressor *decompressor; /* It is NULL for a file that is not compressed. */
	char first;			   /* This was read to tell the kind, */
	bool first_is_unused;		   /* and may still have to be handed out. */
};

/* Takes over @fd. These fail with EX_DATAERR. */
void source_open(struct source *source, const char *name, int fd, bool is_part);
void source_close(struct source *source);

/* Returns 0 at the end. */
size_t source_read(struct source *source, char *buffer, size_t size);

/* To go back in a compressed file is to decompress it again from its start. */
void source_seek(struct source *source, off_t offset);

/* Fails if a compressed file's checksum is wrong, however little of it was needed. */
void source_verify(struct source *source);

#endif
