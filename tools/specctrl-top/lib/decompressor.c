// SPDX-License-Identifier: GPL-2.0-only
/* libarchive passes over the checksum of a gzip file, so zlib reads those. */
#include "lib/decompressor.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "lib/fail.h"
#include "lib/libarchive.h"

#define BLOCK_SIZE (64UL << 10)

#define GZIP_MAGIC "\x1f\x8b"
#define GZIP_ONLY  (16 + MAX_WBITS)

struct decompressor {
	const char *name;
	size_t (*read)(void *data, char *buffer, size_t size);
	void *data;

	struct archive *archive; /* It is NULL for gzip. */
	z_stream gzip;		 /* Its input is the part of @block that is still to be used. */
	bool between_members;
	char block[BLOCK_SIZE];
};

static __noreturn void reject(const struct decompressor *d, const char *why)
{
	fail(EX_DATAERR, "cannot decompress %s, which is damaged or cut short: %s", d->name,
	     why ?: "no more is known");
}

static bool has_input(struct decompressor *d)
{
	if (!d->gzip.avail_in) {
		d->gzip.next_in = (Bytef *)d->block;
		d->gzip.avail_in = d->read(d->data, d->block, BLOCK_SIZE);
	}
	return d->gzip.avail_in;
}

static la_ssize_t read_for_archive(struct archive *archive, void *data, const void **block)
{
	struct decompressor *d = data;
	la_ssize_t count = has_input(d) ? d->gzip.avail_in : 0;

	*block = d->block;
	d->gzip.avail_in = 0;
	return count;
}

static void start_archive(struct decompressor *d)
{
	struct archive *archive = must(libarchive(read_new)());
	struct archive_entry *entry;

	d->archive = archive;
	libarchive(read_support_filter_bzip2)(archive);
	libarchive(read_support_filter_xz)(archive);
	libarchive(read_support_filter_zstd)(archive);
	libarchive(read_support_format_raw)(archive);
	libarchive(read_support_format_empty)(archive);
	if (libarchive(read_open)(archive, d, NULL, read_for_archive, NULL) != ARCHIVE_OK ||
	    libarchive(read_next_header)(archive, &entry) < ARCHIVE_OK)
		reject(d, libarchive(error_string)(archive));
}

struct decompressor *decompressor_new(const char *name,
				      size_t (*read)(void *data, char *buffer, size_t size),
				      void *data)
{
	struct decompressor *d = must_calloc(1, sizeof(*d));
	size_t size = 0, count;

	d->name = name;
	d->read = read;
	d->data = data;
	while (size < strlen(GZIP_MAGIC) &&
	       (count = read(data, d->block + size, BLOCK_SIZE - size)))
		size += count;
	d->gzip = (z_stream){ (Bytef *)d->block, size };

	if (memcmp(d->block, GZIP_MAGIC, strlen(GZIP_MAGIC)) != 0)
		start_archive(d);
	else if (inflateInit2(&d->gzip, GZIP_ONLY) != Z_OK)
		must(NULL);
	return d;
}

void decompressor_free(struct decompressor *d)
{
	if (!d)
		return;
	if (d->archive)
		libarchive(read_free)(d->archive);
	else
		inflateEnd(&d->gzip);
	free(d);
}

bool decompressor_is_needed(const struct decompressor *d)
{
	return !d->archive || libarchive(filter_code)(d->archive, 0) != ARCHIVE_FILTER_NONE;
}

/* A file may have several members. Tapes pad the last with NULs, and mailers with a newline. */
static bool start_next_member(struct decompressor *d)
{
	while (has_input(d) && strchr("\r\n", *d->gzip.next_in)) {
		d->gzip.next_in++;
		d->gzip.avail_in--;
	}
	d->between_members = !d->gzip.avail_in;
	return d->gzip.avail_in && inflateReset(&d->gzip) == Z_OK;
}

static size_t read_gzip(struct decompressor *d, char *buffer, size_t size)
{
	d->gzip.next_out = (Bytef *)buffer;
	d->gzip.avail_out = size;
	while (d->gzip.avail_out == size && (!d->between_members || start_next_member(d))) {
		int status;

		if (!has_input(d))
			reject(d, "it ends too soon");
		status = inflate(&d->gzip, Z_NO_FLUSH);
		if (status != Z_OK && status != Z_STREAM_END)
			reject(d, d->gzip.msg);
		d->between_members = status == Z_STREAM_END;
	}
	return size - d->gzip.avail_out;
}

size_t decompressor_read(struct decompressor *d, char *buffer, size_t size)
{
	ssize_t count;

	if (!d->archive)
		return read_gzip(d, buffer, size);
	if (libarchive(format)(d->archive) == ARCHIVE_FORMAT_EMPTY)
		return 0;
	count = libarchive(read_data)(d->archive, buffer, size);
	if (count < 0)
		reject(d, libarchive(error_string)(d->archive));
	return count;
}

void decompressor_verify(struct decompressor *d)
{
	char skipped[BLOCK_SIZE];

	while (decompressor_read(d, skipped, sizeof(skipped)))
		;
}
