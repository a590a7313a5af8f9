/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes to a reader that may stall. We block the signals that end a run, and read them between
 * samples, so a plain write() to a full pipe would leave us deaf to them.
 */
#ifndef LIB_STREAM_H
#define LIB_STREAM_H

#include <stdio.h>

#include "lib/base.h"

struct stream {
	int fd;
	bool may_stall; /* It is a pipe, a socket or a terminal. */
	int error;	/* This is the first errno, after which nothing more is written. */
};

struct stream stream_of(int fd);

/* Writes as much as the reader takes by @deadline_ns, and returns how much that was. */
size_t stream_offer(struct stream *stream, const char *data, size_t size, uint64_t deadline_ns);

/*
 * Writes all of @data, however long that takes. But once we have been asked to end, a reader that
 * takes nothing for a second is given up on, with ETIMEDOUT. Returns false after an error.
 */
bool stream_write(struct stream *stream, const char *data, size_t size);

/* Returns a FILE that writes with stream_write(). Closing it leaves the descriptor open. */
FILE *stream_file(struct stream *stream);

/* Says that a signal has asked us to end, which is no longer pending as it has been read. */
void stream_stop_waiting(void);
bool stream_was_told_to_stop(void);

/* Like strerror(), for the error of a stream. */
const char *stream_strerror(int error);

#endif
