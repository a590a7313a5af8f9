// SPDX-License-Identifier: GPL-2.0-only
#include "run/flight_parts.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "record/parts.h"
#include "record/sniff.h"

/* Returns -1 if there is no such part. */
static off_t size_of(const struct older_parts *parts, size_t index)
{
	char *path = part_path(parts->path, parts->numbers[index]);
	struct stat status;
	off_t size = lstat(path, &status) ? -1 : status.st_size;

	free(path);
	return size;
}

static void find_start(struct older_parts *parts)
{
	parts->start_ns = 0;
	for (size_t i = 0; i < parts->count && !parts->start_ns; i++) {
		char *path = part_path(parts->path, parts->numbers[i]);

		parts->start_ns = part_start_ns(path);
		free(path);
	}
}

void older_parts_list(struct older_parts *parts)
{
	free(parts->numbers);
	parts->numbers = parts_list(parts->path, &parts->count);
	parts->bytes = 0;
	for (size_t i = 0; i < parts->count; i++) {
		off_t size = size_of(parts, i);

		parts->bytes += MAX(size, 0);
	}
	find_start(parts);
}

void older_parts_free(struct older_parts *parts)
{
	free(parts->numbers);
}

bool older_parts_are_there(const struct older_parts *parts)
{
	return !parts->count || size_of(parts, 0) >= 0;
}

static int add_file(struct older_parts *parts, const char *file)
{
	char *path = part_path(parts->path,
			       parts->count ? parts->numbers[parts->count - 1] + 1 : 1);
	int err = rename(file, path) ? errno : 0;

	free(path);
	older_parts_list(parts);
	return err;
}

static bool is_in_format_2(const char *path)
{
	FILE *file = file_is_a_part(path) ? fopen(path, "re") : NULL;
	char start[16] = "";

	if (!file)
		return false;
	if (!fgets(start, sizeof(start), file))
		*start = '\0';
	fclose(file);
	return text_after(start, "{\"format\":2,");
}

/* Release 0.1.0 kept the run before in FILE.old, and a copy of FILE's newer half in FILE.next. */
static int adopt_released_files(struct older_parts *parts)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s.next", parts->path);
	if (is_in_format_2(path) && is_in_format_2(parts->path))
		unlink(path);
	snprintf(path, sizeof(path), "%s.old", parts->path);
	return is_in_format_2(path) ? add_file(parts, path) : 0;
}

int older_parts_add(struct older_parts *parts)
{
	struct stat status;
	int err;

	older_parts_list(parts);
	err = parts->count ? 0 : adopt_released_files(parts);
	if (err || lstat(parts->path, &status))
		return err;
	if (!status.st_size)
		return unlink(parts->path) ? errno : 0;
	return add_file(parts, parts->path);
}

void older_parts_trim(struct older_parts *parts, uint64_t most_bytes, uint64_t least_bytes)
{
	while (parts->count && parts->bytes > most_bytes) {
		off_t size = size_of(parts, 0);
		char *path;
		bool dropped;

		if (size < 0 || parts->bytes < least_bytes + size)
			return;
		path = part_path(parts->path, parts->numbers[0]);
		dropped = !unlink(path);
		free(path);
		if (!dropped)
			return;
		parts->bytes -= size;
		memmove(parts->numbers, parts->numbers + 1, --parts->count * sizeof(long));
		find_start(parts);
	}
}
