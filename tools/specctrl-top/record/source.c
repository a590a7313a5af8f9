// SPDX-License-Identifier: GPL-2.0-only
#include "record/source.h"

#include <errno.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"

#define BLOCK_SIZE (64UL << 10)

/* A plain recording starts with a brace, white space or a byte order mark. */
#define PLAIN_STARTS "{ \t\r\n\xef"

static size_t read_file(void *data, char *buffer, size_t size)
{
	struct source *source = data;
	ssize_t count;

	if (source->first_is_unused) {
		source->first_is_unused = false;
		*buffer = source->first;
		return 1;
	}
	count = TEMP_FAILURE_RETRY(read(source->fd, buffer, size));
	if (count < 0 && !source->is_part)
		fail(EX_DATAERR, "cannot read %s: %m", source->name);
	return MAX(count, 0);
}

void source_open(struct source *source, const char *name, int fd, bool is_part)
{
	*source = (struct source){ name, fd, .is_part = is_part };
	source->origin = lseek(fd, 0, SEEK_CUR);
	source->can_seek = source->origin >= 0;
	if (is_part)
		return;

	/* libarchive would read text too, but is slow to load; see lib/libarchive.h. */
	source->first_is_unused = read_file(source, &source->first, 1);
	if (source->first_is_unused && !strchr(PLAIN_STARTS, source->first))
		source->decompressor = decompressor_new(name, read_file, source);
}

void source_close(struct source *source)
{
	decompressor_free(source->decompressor);
	close(source->fd);
}

size_t source_read(struct source *source, char *buffer, size_t size)
{
	size_t count = source->decompressor ?
			       decompressor_read(source->decompressor, buffer, size) :
			       read_file(source, buffer, size);

	source->offset += (off_t)count;
	return count;
}

static void seek_file(struct source *source, off_t offset)
{
	if (lseek(source->fd, source->origin + offset, SEEK_SET) < 0)
		fail(EX_DATAERR, "cannot go back in %s: %m", source->name);
	source->offset = offset;
	source->first_is_unused = false;
}

void source_seek(struct source *source, off_t offset)
{
	char skipped[BLOCK_SIZE];

	if (!source->decompressor) {
		seek_file(source, offset);
		return;
	}
	if (offset < source->offset) {
		decompressor_free(source->decompressor);
		seek_file(source, 0);
		source->decompressor = decompressor_new(source->name, read_file, source);
	}
	while (source->offset < offset &&
	       source_read(source, skipped,
			   MIN(sizeof(skipped), (size_t)(offset - source->offset))))
		;
}

void source_verify(struct source *source)
{
	if (source->decompressor && source->can_seek)
		decompressor_verify(source->decompressor);
}
