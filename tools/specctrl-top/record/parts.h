/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The files of a flight recording. FILE is the newest. Before it come FILE.part000001 and so on,
 * each of which was FILE once.
 */
#ifndef RECORD_PARTS_H
#define RECORD_PARTS_H

#include "lib/base.h"

/* Returns the numbers of the older parts, the oldest first, for the caller to free. */
long *parts_list(const char *path, size_t *count);

/* Returns the name of one of them, for the caller to free. */
char *part_path(const char *path, long number);

/* Returns when the first sample that can be read in a part was taken, since 1970; or 0. */
uint64_t part_start_ns(const char *path);

#endif
