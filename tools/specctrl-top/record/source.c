// SPDX-License-Identifier: GPL-2.0-only
#include "record/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/libarchive.h"
#include "lib/text.h"

#define BLOCK_SIZE (64UL << 10)

/* A plain recording starts with a brace, white space or a byte order mark. */
#define PLAIN_STARTS "{ \t\r\n\xef"

static size_t read_file(struct source *source, char *buffer, size_t size)
{
	ssize_t count = (ssize_t)MIN(source->unread, size);

	if (count) {
		memmove(buffer, source->block, count);
		source->unread -= count;
		return count;
	}
	count = TEMP_FAILURE_RETRY(read(source->fd, buffer, size));
	if (count < 0)
		fail(EX_DATAERR, "cannot read %s: %m", source->name);
	return count;
}

static la_ssize_t read_for_archive(struct archive *archive, void *data, const void **block)
{
	struct source *source = data;

	*block = source->block;
	return (la_ssize_t)read_file(source, source->block, BLOCK_SIZE);
}

static __noreturn void cannot_decompress(const struct source *source)
{
	fail(EX_DATAERR, "cannot decompress %s, which is damaged or cut short: %s", source->name,
	     libarchive(error_string)(source->archive) ?: "no more is known");
}

static void start_decompressing(struct source *source)
{
	struct archive *archive = must(libarchive(read_new)());
	struct archive_entry *entry;

	source->archive = archive;
	libarchive(read_support_filter_gzip)(archive);
	libarchive(read_support_filter_bzip2)(archive);
	libarchive(read_support_filter_xz)(archive);
	libarchive(read_support_filter_zstd)(archive);
	libarchive(read_support_format_raw)(archive);
	if (libarchive(read_open)(archive, source, NULL, read_for_archive, NULL) != ARCHIVE_OK ||
	    libarchive(read_next_header)(archive, &entry) != ARCHIVE_OK)
		cannot_decompress(source);
}

void source_open(struct source *source, const char *path)
{
	bool standard = text_is(path, "-");

	*source = (struct source){ .name = standard ? "the input" : path };
	source->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
				open(path, O_RDONLY | O_CLOEXEC);
	if (source->fd < 0)
		fail(EX_DATAERR, "cannot read %s: %m", source->name);
	source->origin = lseek(source->fd, 0, SEEK_CUR);
	source->can_seek = source->origin >= 0;

	/* libarchive would read text too, but is slow to load; see lib/libarchive.h. */
	source->block = must(malloc(BLOCK_SIZE));
	source->unread = read_file(source, source->block, 1);
	if (source->unread && !strchr(PLAIN_STARTS, *source->block))
		start_decompressing(source);
}

void source_close(struct source *source)
{
	if (source->archive)
		libarchive(read_free)(source->archive);
	close(source->fd);
	free(source->block);
}

size_t source_read(struct source *source, char *buffer, size_t size)
{
	ssize_t count = source->archive ? libarchive(read_data)(source->archive, buffer, size) :
					  (ssize_t)read_file(source, buffer, size);

	if (count < 0)
		cannot_decompress(source);
	source->offset += count;
	return count;
}

static void seek_file(struct source *source, off_t offset)
{
	if (lseek(source->fd, source->origin + offset, SEEK_SET) < 0)
		fail(EX_DATAERR, "cannot go back in %s: %m", source->name);
	source->offset = offset;
	source->unread = 0;
}

void source_seek(struct source *source, off_t offset)
{
	char skipped[BLOCK_SIZE];

	if (!source->archive) {
		seek_file(source, offset);
		return;
	}
	if (offset < source->offset) {
		libarchive(read_free)(source->archive);
		seek_file(source, 0);
		start_decompressing(source);
	}
	while (source->offset < offset &&
	       source_read(source, skipped,
			   MIN(sizeof(skipped), (size_t)(offset - source->offset))))
		;
}
