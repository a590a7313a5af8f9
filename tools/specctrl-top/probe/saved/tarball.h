/* SPDX-License-Identifier: GPL-2.0-only */
/* The few files that we want from a saved report's archive, held in memory. */
#ifndef PROBE_SAVED_TARBALL_H
#define PROBE_SAVED_TARBALL_H

#include "lib/base.h"

struct tarball;

struct tarball_entry {
	char *path; /* below the top folder, if the archive has one */
	char *data; /* a link's is its target */
	size_t size;
	size_t order;
	bool is_link;
};

/* Fails with EX_DATAERR if the archive is damaged or over a limit. */
struct tarball *tarball_load(const char *path);
void tarball_free(struct tarball *tarball);

const struct tarball_entry *tarball_find(const struct tarball *tarball, const char *path);
int tarball_list(const struct tarball *tarball, const char *directory,
		 void (*visit)(const char *name, void *arg), void *arg);

#endif
