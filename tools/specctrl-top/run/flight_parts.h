/* SPDX-License-Identifier: GPL-2.0-only */
/* The older parts of a flight recording, as its recorder keeps and drops them. */
#ifndef RUN_FLIGHT_PARTS_H
#define RUN_FLIGHT_PARTS_H

#include "lib/base.h"

struct older_parts {
	const char *path; /* of the newest part, which is not among these */
	long *numbers;
	size_t count;
	uint64_t bytes;
	uint64_t start_ns; /* when their first sample was taken, since 1970; or 0 */
};

/* Finds what is there now, which somebody else may have changed. */
void older_parts_list(struct older_parts *parts);
void older_parts_free(struct older_parts *parts);

/* Whether the oldest is still there. */
bool older_parts_are_there(const struct older_parts *parts);

/* Makes the file at @path, if there is one, the newest of them. Returns 0 or an errno. */
int older_parts_add(struct older_parts *parts);

/* Drops the oldest while they take over @most_bytes, if at least @least_bytes would be left. */
void older_parts_trim(struct older_parts *parts, uint64_t most_bytes, uint64_t least_bytes);

#endif
