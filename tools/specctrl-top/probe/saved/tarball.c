// SPDX-License-Identifier: GPL-2.0-only
#include "probe/saved/tarball.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/libarchive.h"
#include "lib/text.h"

/* A report of 8,192 CPUs has about a million entries, which tar pads to 4 KiB each. */
#define MAX_ENTRIES	 2000000
#define MAX_UNPACKED_GIB 8
#define MAX_KEPT_MIB	 512
#define MAX_FILE	 (1 << 20) /* of a longer file, the start is enough */

struct tarball {
	const char *name;
	char *top; /* the folder that holds the machine's files, with its slash; or "" */
	struct tarball_entry *entries;
	size_t count;
	size_t kept;
};

/* The paths that machine/ reads all start with one of these. */
static const char *const wanted[] = {
	"sys/devices/system/cpu/",
	"sys/module/intel_idle/",
	"sys/module/ibrs_off/",
	"sys/module/cpuidle/",
	"sys/kernel/debug/x86/",
	"proc/cmdline",
	"proc/cpuinfo",
	"proc/version",
	"proc/sys/kernel/",
	"etc/tuned/",
	"usr/lib/tuned/",
	"boot/config-",
	"sos_commands/processor/lscpu",
	"sos_commands/kernel/uname",
	"sos_commands/tuned/",
	"lscpu",
};

static bool is_wanted(const char *path)
{
	for_each_entry(prefix, wanted)
		if (text_after(path, *prefix))
			return true;
	return false;
}

static const char *skip_dots(const char *path)
{
	while (*path == '/' || text_after(path, "./"))
		path++;
	return path;
}

/* Takes note of the top folder, where @path shows it. Returns whether the file is wanted. */
static bool locate(struct tarball *tarball, const char *path)
{
	const char *below = path;

	if (!is_wanted(path)) {
		below = strchr(path, '/');
		if (!below || !is_wanted(++below))
			return false;
	}
	if (!text_after(below, wanted[0]))
		return true;

	if (!tarball->top)
		tarball->top = must(strndup(path, below - path));
	else if (text_after(path, tarball->top) != below)
		fail(EX_DATAERR,
		     "%s holds more than one machine (./%s and ./%.*s): unpack it, and name one",
		     tarball->name, tarball->top, (int)(below - path), path);
	return true;
}

static void keep(struct tarball *tarball, const char *path, const char *data, size_t size,
		 bool is_link)
{
	struct tarball_entry *entry;

	while (size && !data[size - 1])
		size--;
	tarball->kept += sizeof(*entry) + strlen(path) + size;
	if (tarball->kept >> 20 >= MAX_KEPT_MIB)
		fail(EX_DATAERR, "%s holds over %d MiB of CPU files, which is the limit",
		     tarball->name, MAX_KEPT_MIB);

	tarball->entries = must_grow(tarball->entries, tarball->count, sizeof(*entry));
	entry = &tarball->entries[tarball->count];
	*entry = (struct tarball_entry){
		.path = must(strdup(path)),
		.data = memcpy(must_calloc(size + 1, 1), data, size),
		.size = size,
		.order = tarball->count++,
		.is_link = is_link,
	};
}

static __noreturn void damaged(const struct tarball *tarball, struct archive *archive)
{
	fail(EX_DATAERR, "cannot read %s as a tar archive: %s", tarball->name,
	     libarchive(error_string)(archive) ?: "it is corrupt or cut short");
}

static void read_entry(struct tarball *tarball, struct archive *archive,
		       struct archive_entry *header, char *buffer)
{
	const char *path = skip_dots(libarchive(entry_pathname)(header) ?: "");
	const char *link = libarchive(entry_symlink)(header);
	const char *twin = libarchive(entry_hardlink)(header);
	ssize_t size;

	if (!locate(tarball, path) && !link)
		return;
	if (link) {
		keep(tarball, path, link, strlen(link), true);
	} else if (twin) {
		twin = skip_dots(twin);
		if (!is_wanted(twin))
			twin = strchrnul(twin, '/');
		snprintf(buffer, MAX_FILE, "/%s", twin);
		keep(tarball, path, buffer, strlen(buffer), true);
	} else if (libarchive(entry_filetype)(header) == AE_IFREG) {
		size = libarchive(read_data)(archive, buffer, MAX_FILE);
		if (size < 0)
			damaged(tarball, archive);
		keep(tarball, path, buffer, size, false);
	}
}

static void read_entries(struct tarball *tarball, struct archive *archive)
{
	char *buffer = must_calloc(MAX_FILE, 1);
	struct archive_entry *header;
	uint64_t unpacked = 0;
	int status;

	while ((status = libarchive(read_next_header)(archive, &header)) != ARCHIVE_EOF) {
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			damaged(tarball, archive);
		unpacked += libarchive(entry_size)(header);
		if (unpacked >> 30 >= MAX_UNPACKED_GIB)
			fail(EX_DATAERR,
			     "%s unpacks to %d GiB or more, which is the limit: unpack it, and "
			     "name the folder",
			     tarball->name, MAX_UNPACKED_GIB);
		if (libarchive(file_count)(archive) > MAX_ENTRIES)
			fail(EX_DATAERR,
			     "%s has over %d entries, which is the limit: unpack it, and name the "
			     "folder",
			     tarball->name, MAX_ENTRIES);
		read_entry(tarball, archive, header, buffer);
	}
	free(buffer);
}

static void strip_top(struct tarball *tarball)
{
	size_t count = 0;

	/* With no sysfs to go by, a saved lscpu or command line will have to show the folder. */
	for (size_t i = 0; i < tarball->count && !tarball->top; i++) {
		const char *path = tarball->entries[i].path;

		if (!tarball->entries[i].is_link)
			tarball->top =
				must(strndup(path, is_wanted(path) ? 0 : strcspn(path, "/") + 1));
	}
	for (size_t i = 0; i < tarball->count; i++) {
		struct tarball_entry *entry = &tarball->entries[i];
		const char *below = text_after(entry->path, tarball->top ?: "");

		if (below) {
			memmove(entry->path, below, strlen(below) + 1);
			tarball->entries[count++] = *entry;
		} else {
			free(entry->path);
			free(entry->data);
		}
	}
	tarball->count = count;
}

/* Of two entries with one name the later comes first, as it would win on unpacking. */
static int compare_entries(const void *left, const void *right)
{
	const struct tarball_entry *a = left, *b = right;

	return strcmp(a->path, b->path) ?: (a->order < b->order) - (a->order > b->order);
}

struct tarball *tarball_load(const char *path)
{
	struct tarball *tarball = must_calloc(1, sizeof(*tarball));
	struct archive *archive;

	archive = must(libarchive(read_new)());
	tarball->name = path;
	libarchive(read_support_filter_gzip)(archive);
	libarchive(read_support_filter_bzip2)(archive);
	libarchive(read_support_filter_xz)(archive);
	libarchive(read_support_filter_zstd)(archive);
	libarchive(read_support_format_tar)(archive);
	if (libarchive(read_open_filename)(archive, path, 65536) != ARCHIVE_OK)
		damaged(tarball, archive);
	read_entries(tarball, archive);
	libarchive(read_free)(archive);

	strip_top(tarball);
	if (tarball->count)
		qsort(tarball->entries, tarball->count, sizeof(*tarball->entries), compare_entries);
	return tarball;
}

void tarball_free(struct tarball *tarball)
{
	for (size_t i = 0; i < tarball->count; i++) {
		free(tarball->entries[i].path);
		free(tarball->entries[i].data);
	}
	free(tarball->entries);
	free(tarball->top);
	free(tarball);
}

static size_t first_not_before(const struct tarball *tarball, const char *path)
{
	size_t low = 0, high = tarball->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(tarball->entries[middle].path, path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct tarball_entry *tarball_find(const struct tarball *tarball, const char *path)
{
	size_t i = first_not_before(tarball, path);

	return i < tarball->count && text_is(tarball->entries[i].path, path) ?
		       &tarball->entries[i] :
		       NULL;
}

int tarball_list(const struct tarball *tarball, const char *directory,
		 void (*visit)(const char *name, void *arg), void *arg)
{
	char prefix[PATH_MAX + 1], name[NAME_MAX + 1];
	const char *below;
	int count = 0;

	snprintf(prefix, sizeof(prefix), "%s/", directory);
	for (size_t i = first_not_before(tarball, prefix);
	     i < tarball->count && (below = text_after(tarball->entries[i].path, prefix)); i++) {
		snprintf(name, sizeof(name), "%.*s", (int)strcspn(below, "/"), below);
		count++;
		if (visit)
			visit(name, arg);
	}
	return count;
}
