// SPDX-License-Identifier: GPL-2.0-only
#include "record/sniff.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "lib/text.h"
#include "record/frames.h"

/* Something of ours shows within this much of a file's start. */
#define SNIFFED (1 << 20)

/* So much holds the header's names, in any order and however they are spread. */
#define HEADER_SIZE 512

/* Returns false unless @path is a regular file. */
static bool open_file(struct lines *lines, const char *path, bool as_it_is, size_t *size)
{
	struct stat status;
	int fd;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0)
		lines_open(lines, path, fd, as_it_is);
	*size = status.st_size;
	return fd >= 0;
}

/* A kill or a full disk may have left no more than the start of the header. */
static bool begins_as_ours(const char *bytes, size_t size)
{
	static const char *const beginnings[] = { "{\"format\":2,\"specctrl\":",
						  "{\"format\":3,\"specctrl\":" };
	size_t length = strnlen(bytes, size);

	for (size_t i = length; i < size; i++)
		if (bytes[i])
			length = size;
	for_each_entry(beginning, beginnings)
		if (!memcmp(bytes, *beginning, MIN(length, strlen(*beginning))))
			return true;
	return false;
}

/* record and cut write a whole header with no "flight":true. Damage may spoil one half of that. */
static bool is_another_recording(const char *bytes, size_t size)
{
	const char *end = memchr(bytes, '\n', MIN(size, HEADER_SIZE));

	return end && !memcmp(bytes, "{\"format\":3,", MIN(size, strlen("{\"format\":3,"))) &&
	       !memmem(bytes, end - bytes, "\"flight\"", strlen("\"flight\"")) &&
	       !memmem(bytes, end - bytes, ":true", strlen(":true")) && end[-1] == '}' &&
	       end[-2] == '}';
}

bool file_is_a_part(const char *path)
{
	struct lines lines;
	const char *bytes;
	size_t size;
	bool ours;

	if (!open_file(&lines, path, true, &size))
		return false;
	size = MIN(size, SNIFFED);
	bytes = lines_peek(&lines, size);
	ours = bytes && !is_another_recording(bytes, size) &&
	       (begins_as_ours(bytes, size) || frame_find(&lines, SNIFFED));
	lines_close(&lines);
	return ours;
}

static bool looks_compressed(const char *bytes, size_t size)
{
	static const char *const magics[] = { "\x1f\x8b", "BZh", "\xfd\x37zXZ",
					      "\x28\xb5\x2f\xfd" };

	for_each_entry(magic, magics)
		if (size > strlen(*magic) && !memcmp(bytes, *magic, strlen(*magic)))
			return true;
	return false;
}

static bool holds_a_recording(const char *path, bool as_it_is)
{
	bool found, compressed;
	struct lines lines;
	const char *bytes;
	size_t size;

	if (!open_file(&lines, path, as_it_is, &size))
		return false;
	lines_peek(&lines, HEADER_SIZE);
	size = lines_in_hand(&lines);
	bytes = lines_peek(&lines, size);
	compressed = as_it_is && looks_compressed(bytes, size);
	found = (memmem(bytes, size, "\"specctrl\"", strlen("\"specctrl\"")) &&
		 memmem(bytes, size, "\"interval_ns\"", strlen("\"interval_ns\""))) ||
		frame_find(&lines, 64 * HEADER_SIZE);
	lines_close(&lines);
	return found || (compressed && holds_a_recording(path, false));
}

bool file_is_a_recording(const char *path)
{
	return holds_a_recording(path, true);
}
