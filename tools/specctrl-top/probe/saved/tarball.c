// SPDX-License-Identifier: GPL-2.0-only
#include "probe/saved/tarball.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

#define MAX_HARD_LINKED (64 << 20) /* bytes, over all the copies that stand in for hard links */

static void set_data(struct tarball_entry *entry, const char *data, size_t size)
{
	entry->data = data ? memcpy(must_calloc(size + 1, 1), data, size) : NULL;
	entry->size = size;
}

void tarball_add(struct tarball *tarball, const char *path, mode_t type, const char *data,
		 size_t size, int error)
{
	struct tarball_entry *entry;

	tarball->entries = must_grow(tarball->entries, tarball->count, sizeof(*entry));
	entry = &tarball->entries[tarball->count];
	*entry = (struct tarball_entry){
		.path = must(strdup(path)), .order = tarball->count++, .type = type, .error = error
	};
	set_data(entry, data, size);
	tarball->bytes += sizeof(*entry) + strlen(path) + size;
}

/* Of two entries with one name the later comes first, as it would win on unpacking. */
static int compare_entries(const void *left, const void *right)
{
	const struct tarball_entry *a = left, *b = right;

	return strcmp(a->path, b->path) ?: (a->order < b->order) - (a->order > b->order);
}

void tarball_finish(struct tarball *tarball)
{
	size_t copied = 0;

	if (tarball->count)
		qsort(tarball->entries, tarball->count, sizeof(*tarball->entries), compare_entries);

	for (size_t i = 0; i < tarball->count; i++) {
		struct tarball_entry *link = &tarball->entries[i];
		const struct tarball_entry *twin;

		if (link->type)
			continue;
		twin = tarball_find(tarball, link->data);
		free(link->data);
		set_data(link, NULL, 0);
		if (!twin || twin->type != S_IFREG)
			link->error = EIO;
		else if (copied + twin->size > MAX_HARD_LINKED)
			link->error = EFBIG;
		else
			link->error = twin->error;
		if (twin && !link->error)
			set_data(link, twin->data, twin->size);
		link->type = S_IFREG;
		copied += link->size;
	}
}

static void free_entry(struct tarball_entry *entry)
{
	free(entry->path);
	free(entry->data);
}

void tarball_free(struct tarball *tarball)
{
	for (size_t i = 0; i < tarball->count; i++)
		free_entry(&tarball->entries[i]);
	free(tarball->entries);
	free(tarball);
}

void tarball_enter(struct tarball *tarball, const char *folder)
{
	size_t count = 0;

	for (size_t i = 0; i < tarball->count; i++) {
		struct tarball_entry *entry = &tarball->entries[i];
		const char *below = text_after(entry->path, folder);

		if (below && *below == '/') {
			memmove(entry->path, below + 1, strlen(below));
			tarball->entries[count++] = *entry;
		} else {
			free_entry(entry);
		}
	}
	tarball->count = count;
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

/* A folder need not have an entry of its own. */
mode_t tarball_type(const struct tarball *tarball, const char *path)
{
	const struct tarball_entry *entry = tarball_find(tarball, path);
	char prefix[PATH_MAX + 1];
	size_t i;

	if (entry)
		return entry->type;
	snprintf(prefix, sizeof(prefix), "%s/", path);
	i = first_not_before(tarball, prefix);
	return i < tarball->count && text_after(tarball->entries[i].path, prefix) ? S_IFDIR : 0;
}

int tarball_list(const struct tarball *tarball, const char *folder,
		 void (*visit)(const char *name, void *arg), void *arg)
{
	char prefix[PATH_MAX + 1], name[NAME_MAX + 1], previous[sizeof(name)] = "";
	const char *below;
	int count = 0;

	snprintf(prefix, sizeof(prefix), "%s%s", folder, *folder ? "/" : "");
	for (size_t i = first_not_before(tarball, prefix);
	     i < tarball->count && (below = text_after(tarball->entries[i].path, prefix)); i++) {
		snprintf(name, sizeof(name), "%.*s", (int)strcspn(below, "/"), below);
		if (!*name || *name == '.' || text_is(name, previous))
			continue;
		memcpy(previous, name, sizeof(name));
		count++;
		if (visit)
			visit(name, arg);
	}
	return count;
}
