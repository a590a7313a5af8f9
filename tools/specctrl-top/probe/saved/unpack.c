// SPDX-License-Identifier: GPL-2.0-only
#include "probe/saved/unpack.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/decompressor.h"
#include "lib/fail.h"
#include "lib/libarchive.h"
#include "lib/text.h"
#include "probe/saved/layouts.h"
#include "probe/saved/paste.h"

/* A report of 8,192 CPUs has about a million entries, which tar pads to 4 KiB each. */
#define MAX_ENTRIES	 2000000
#define MAX_UNPACKED_GIB 8
#define MAX_KEPT_MIB	 512
#define MAX_INNER_MIB	 512 /* over all the archives inside an archive */
#define TAR_BLOCK	 512
#define CHUNK		 65536

struct unpacking {
	const char *name;
	struct archive *archive;
	struct tarball *tarball;
	char *buffer;
	size_t capacity;
	size_t inner_bytes;
};

static __noreturn void refuse(const struct unpacking *u, const char *why)
{
	char reason[200];

	text_set(reason, why					      ?:
				 libarchive(error_string)(u->archive) ?:
									"it is corrupt or cut short");
	fail(EX_DATAERR, "cannot read %s as a tar archive, a zip archive, lscpu or cpuinfo: %s",
	     u->name, reason);
}

static __noreturn void over_limit(const struct unpacking *u, int limit, const char *what)
{
	fail(EX_DATAERR, "%s reaches the limit of %d %s: unpack it, and name the folder", u->name,
	     limit, what);
}

/* Reads the entry into the buffer. Returns its size, or -1 if that is over @most. */
static ssize_t read_data(struct unpacking *u, size_t most)
{
	size_t size = 0;
	ssize_t got;

	do {
		if (size + CHUNK >= u->capacity) {
			u->capacity = 2 * (size + CHUNK);
			u->buffer = must(realloc(u->buffer, u->capacity));
		}
		got = libarchive(read_data)(u->archive, u->buffer + size, CHUNK);
		if (got < 0)
			refuse(u, NULL);
		size += got;
	} while (got && size <= most);
	return size <= most ? (ssize_t)size : -1;
}

static void keep_file(struct unpacking *u, const char *path)
{
	bool inner = is_archive_name(path);
	ssize_t size;

	if (!inner && !is_wanted(path)) {
		tarball_add(u->tarball, path, S_IFREG, NULL, 0, ENOTSUP);
		return;
	}
	size = read_data(u, inner ? ((size_t)MAX_INNER_MIB << 20) - u->inner_bytes : MAX_FILE);
	if (size < 0) {
		tarball_add(u->tarball, path, S_IFREG, NULL, 0, EFBIG);
		return;
	}
	/* Each file of sysfs claims to fill a page. */
	while (!inner && size && !u->buffer[size - 1])
		size--;
	u->inner_bytes += inner ? size : 0;
	tarball_add(u->tarball, path, S_IFREG, u->buffer, size, 0);
}

/* Drops the empty, "." and ".." parts of a path, as tar does on unpacking. */
static void tidy_path(char to[PATH_MAX], const char *from)
{
	size_t length = 0;

	for (size_t part; *from; from += part + !!from[part]) {
		part = strcspn(from, "/");
		if ((part > 2 || strspn(from, ".") < part) && length + part + 3 < PATH_MAX)
			length += sprintf(to + length, "%s%.*s", length ? "/" : "", (int)part,
					  from);
	}
	to[length] = '\0';
}

static void keep_entry(struct unpacking *u, struct archive_entry *header)
{
	const char *link = libarchive(entry_symlink)(header);
	const char *twin = libarchive(entry_hardlink)(header);
	mode_t type = libarchive(entry_filetype)(header);
	char path[PATH_MAX], target[PATH_MAX];

	tidy_path(path, libarchive(entry_pathname)(header)		?:
				libarchive(entry_pathname_utf8)(header) ?:
									  "");
	if (!*path)
		return;
	if (link) {
		tarball_add(u->tarball, path, S_IFLNK, link, strlen(link), 0);
	} else if (twin) {
		tidy_path(target, twin);
		tarball_add(u->tarball, path, 0, target, strlen(target), 0);
	} else if (type == AE_IFREG) {
		keep_file(u, path);
	} else {
		text_add(path, "", "%s", type == AE_IFDIR ? "/" : "");
		tarball_add(u->tarball, path, type == AE_IFDIR ? S_IFDIR : S_IFIFO, NULL, 0,
			    EINVAL);
	}
}

/* Text that is no archive stands in for each file of which it has a line. */
static void keep_pasted(struct unpacking *u)
{
	ssize_t size = read_data(u, MAX_FILE), length = 0;
	char *text = u->buffer;

	if (size < 0)
		refuse(u, "it is no archive, and is over 64 MiB, which is the limit for text");
	if (memmem(text, size, "\0ustar", 6))
		refuse(u, "it is corrupt or cut short");
	/* This decodes UTF-16, and takes off the marks with which mail quotes a line. */
	for (ssize_t i = 0; i < size; i++)
		if (text[i] && text[i] != '>')
			text[length++] = text[i];
	text[length] = '\0';

	paste_add_files(u->tarball, text);
	if (!u->tarball->count)
		refuse(u, strstr(text, "\"specctrl\":") ? "it is a recording, which replay reads" :
							  "it is none of those");
}

static int format_of(struct archive *archive)
{
	return libarchive(format)(archive) & ARCHIVE_FORMAT_BASE_MASK;
}

static void read_entries(struct unpacking *u)
{
	struct archive_entry *header;
	uint64_t unpacked = 0;
	int status;

	while ((status = libarchive(read_next_header)(u->archive, &header)) != ARCHIVE_EOF) {
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			refuse(u, NULL);
		unpacked += libarchive(entry_size)(header);
		if (unpacked >> 30 >= MAX_UNPACKED_GIB)
			over_limit(u, MAX_UNPACKED_GIB, "GiB unpacked");
		if (libarchive(file_count)(u->archive) > MAX_ENTRIES)
			over_limit(u, MAX_ENTRIES, "entries");
		if ((u->tarball->bytes - u->inner_bytes) >> 20 >= MAX_KEPT_MIB)
			over_limit(u, MAX_KEPT_MIB, "MiB of names and CPU files");

		if (format_of(u->archive) == ARCHIVE_FORMAT_RAW)
			keep_pasted(u);
		else
			keep_entry(u, header);
	}
	if (format_of(u->archive) == ARCHIVE_FORMAT_EMPTY)
		refuse(u, "it is empty");
	/* libarchive takes a tar archive that stops between two entries for a whole one. */
	if (format_of(u->archive) == ARCHIVE_FORMAT_TAR &&
	    libarchive(filter_bytes)(u->archive, 0) <
		    libarchive(read_header_position)(u->archive) + TAR_BLOCK)
		refuse(u, "it is cut short");
}

/* The bytes of a file, or of an archive inside another. */
struct input {
	const char *name;
	FILE *file;
	struct decompressor *decompressor;
	char block[CHUNK];
};

static size_t read_input(void *data, char *buffer, size_t size)
{
	struct input *input = data;
	size_t count = fread(buffer, 1, size, input->file);

	if (ferror(input->file))
		fail(EX_DATAERR, "cannot read %s: %m", input->name);
	return count;
}

static la_ssize_t read_block(struct archive *archive, void *data, const void **block)
{
	struct input *input = data;

	*block = input->block;
	return (la_ssize_t)(input->decompressor ?
				    decompressor_read(input->decompressor, input->block, CHUNK) :
				    read_input(input, input->block, CHUNK));
}

static la_int64_t seek_input(struct archive *archive, void *data, la_int64_t offset, int whence)
{
	struct input *input = data;

	return fseeko(input->file, offset, whence) ? ARCHIVE_FATAL : ftello(input->file);
}

/* A zip archive has its list of entries at its end, so a file is read as it is where it can be. */
static int open_input(struct archive *archive, struct input *input)
{
	bool can_seek = !ftello(input->file);

	libarchive(read_support_format_tar)(archive);
	libarchive(read_support_format_zip)(archive);
	libarchive(read_support_format_empty)(archive);
	libarchive(read_support_format_raw)(archive);
	input->decompressor = decompressor_new(input->name, read_input, input);
	if (can_seek && !decompressor_is_needed(input->decompressor)) {
		decompressor_free(input->decompressor);
		input->decompressor = NULL;
		fseeko(input->file, 0, SEEK_SET);
		libarchive(read_set_seek_callback)(archive, seek_input);
	}
	return libarchive(read_open)(archive, input, NULL, read_block, NULL);
}

static struct tarball *unpack(const char *name, FILE *file)
{
	struct unpacking u = { name, must(libarchive(read_new)()),
			       must_calloc(1, sizeof(struct tarball)) };
	struct input input = { name, must(file) };

	if (open_input(u.archive, &input) != ARCHIVE_OK)
		refuse(&u, NULL);
	read_entries(&u);
	if (input.decompressor)
		decompressor_verify(input.decompressor);
	libarchive(read_free)(u.archive);
	decompressor_free(input.decompressor);
	fclose(file);
	free(u.buffer);
	tarball_finish(u.tarball);
	return u.tarball;
}

struct tarball *unpack_file(const char *name, int fd)
{
	return unpack(name, fdopen(dup(fd), "r"));
}

struct tarball *unpack_entry(const char *name, const struct tarball_entry *entry)
{
	if (entry->error)
		fail(EX_DATAERR,
		     "%s is past the limit of %d MiB for archives inside an archive: unpack the "
		     "outer one",
		     name, MAX_INNER_MIB);
	return unpack(name, fmemopen(entry->data, entry->size, "r"));
}
