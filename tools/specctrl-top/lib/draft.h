/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The next contents of a file, kept aside until they are known to be wanted. A draft has no name,
 * so nothing is left behind however the program ends.
 */
#ifndef LIB_DRAFT_H
#define LIB_DRAFT_H

#include "lib/base.h"

struct draft {
	int fd;	    /* Write to this. */
	int target; /* It is -1 where @fd is the file itself. */
};

/*
 * Opens @path, or creates it. One that holds something is left as it is for now. These two return
 * 0 or an errno.
 */
int draft_open(struct draft *draft, const char *path);

/*
 * Puts what has been written in place of the file's contents. It stays the same file, with its
 * links, owner and mode. From then on @fd is the file itself.
 */
int draft_publish(struct draft *draft);

/* Writes a pending draft to @fd instead. Returns 0 or an errno. */
int draft_copy(const struct draft *draft, int fd);

static inline bool draft_is_pending(const struct draft *draft)
{
	return draft->target >= 0;
}

/* Reads all of a pipe, and closes it. Returns a file with no name that holds the same. */
int spool_pipe(int fd, const char *name);

#endif
