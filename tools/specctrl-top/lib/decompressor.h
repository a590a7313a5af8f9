/* SPDX-License-Identifier: GPL-2.0-only */
/* Undoes gzip, bzip2, xz or zstd, and verifies their checksums. Other data passes through. */
#ifndef LIB_DECOMPRESSOR_H
#define LIB_DECOMPRESSOR_H

#include <sys/types.h>

#include "lib/base.h"

struct decompressor;

/* @read gives the bytes of the file @name, and 0 at their end. */
struct decompressor *decompressor_new(const char *name,
				      size_t (*read)(void *data, char *buffer, size_t size),
				      void *data);
void decompressor_free(struct decompressor *decompressor);

/* Whether the data is compressed at all. */
bool decompressor_is_needed(const struct decompressor *decompressor);

/* Returns 0 at the end. Damage is a failure, with EX_DATAERR. */
size_t decompressor_read(struct decompressor *decompressor, char *buffer, size_t size);

/* Reads whatever is left, since a checksum comes last. */
void decompressor_verify(struct decompressor *decompressor);

#endif
