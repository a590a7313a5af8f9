// SPDX-License-Identifier: GPL-2.0-only
#include "record/parts.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "record/reader.h"

#define SUFFIX ".part"

static int compare_numbers(const void *a, const void *b)
{
	return ORDER(*(const long *)a, *(const long *)b);
}

char *part_path(const char *path, long number)
{
	char *name;

	if (asprintf(&name, "%s" SUFFIX "%06ld", path, number) < 0)
		must(NULL);
	return name;
}

/* Returns 0 unless @entry is what part_path() calls a part of @name. */
static long number_of(const char *entry, const char *name)
{
	const char *digits = text_after(text_after(entry, name) ?: "", SUFFIX);
	long number;
	char *same;

	if (!text_to_long(digits, 10, &number) || number < 1 || number == LONG_MAX)
		return 0;
	same = part_path(name, number);
	number = text_is(entry, same) ? number : 0;
	free(same);
	return number;
}

long *parts_list(const char *path, size_t *count)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
	char *copy = must(strdup(path));
	DIR *folder = opendir(dirname(copy));
	long *numbers = NULL;

	*count = 0;
	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		long number = number_of(entry->d_name, name);

		if (!number)
			continue;
		numbers = must_grow(numbers, *count, sizeof(*numbers));
		numbers[(*count)++] = number;
	}
	if (*count)
		qsort(numbers, *count, sizeof(*numbers), compare_numbers);
	if (folder)
		closedir(folder);
	free(copy);
	return numbers;
}

uint64_t part_start_ns(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct losses losses = {};
	struct stamp stamp = {};
	struct bookmark first;
	struct reader *reader;

	if (fd < 0)
		return 0;
	reader = reader_open(path, fd, true, &losses);
	reader->ops->skim(reader, &first, &stamp);
	reader_close(reader);
	return stamp.wall_ns;
}
