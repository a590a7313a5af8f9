/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a tar or zip archive, or pasted text, into memory. Nothing is written to disk. */
#ifndef PROBE_SAVED_UNPACK_H
#define PROBE_SAVED_UNPACK_H

#include "probe/saved/tarball.h"

/* A longer file is unreadable, in a folder too. sos cuts a command's output at 25 MiB. */
#define MAX_FILE (64L << 20)

/* These fail with EX_DATAERR if the input is damaged or over a limit. @name is for messages. */
struct tarball *unpack_file(const char *name, int fd);
struct tarball *unpack_entry(const char *name, const struct tarball_entry *entry);

#endif
