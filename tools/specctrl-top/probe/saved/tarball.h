/* SPDX-License-Identifier: GPL-2.0-only */
/* An archive's entries in memory: the names of all, and the contents of the few that we want. */
#ifndef PROBE_SAVED_TARBALL_H
#define PROBE_SAVED_TARBALL_H

#include <sys/stat.h>

#include "lib/base.h"

struct tarball_entry {
	char *path; /* a folder's ends with a slash */
	char *data; /* a link's is its target */
	size_t size;
	unsigned int order;
	mode_t type; /* its S_IFMT bits, or 0 for a hard link until the tarball is finished */
	int error;   /* why there is no @data, as an errno */
};

struct tarball {
	struct tarball_entry *entries;
	size_t count;
	size_t bytes; /* of memory, in all */
};

/* Copies @data, which is NULL where @error is set. */
void tarball_add(struct tarball *tarball, const char *path, mode_t type, const char *data,
		 size_t size, int error);

/* Call this after the last tarball_add(), and before any of the rest. */
void tarball_finish(struct tarball *tarball);
void tarball_free(struct tarball *tarball);

/* Keeps only what lies in @folder, which becomes the top. */
void tarball_enter(struct tarball *tarball, const char *folder);

/* Finds anything but a folder. */
const struct tarball_entry *tarball_find(const struct tarball *tarball, const char *path);
mode_t tarball_type(const struct tarball *tarball, const char *path);
int tarball_list(const struct tarball *tarball, const char *folder,
		 void (*visit)(const char *name, void *arg), void *arg);

#endif
