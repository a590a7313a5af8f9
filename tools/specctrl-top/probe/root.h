/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A machine's files: this machine's, a directory's or an archive's. Paths are relative to the
 * root, and neither a symbolic link nor ".." leads out of it.
 */
#ifndef PROBE_ROOT_H
#define PROBE_ROOT_H

#include <errno.h>
#include <sys/stat.h>

#include "lib/base.h"

#define CPU_DIR		      "sys/devices/system/cpu"
#define INTEL_IDLE_PARAMETERS "sys/module/intel_idle/parameters"

struct root;

/* NULL is this machine, and "-" standard input. Fails with EX_DATAERR if @path cannot be read. */
struct root *root_open(const char *path);
void root_close(struct root *root);

/* Makes a folder or an archive that lies inside the root the new root. */
void root_enter(struct root *root, const char *path);

/* The root's own path, to name it in a message. */
const char *root_name(const struct root *root);

/* Whether the running kernel's sysfs and procfs are behind it, as at / or a container's /host. */
bool root_is_live(const struct root *root);

/* Our pid as the root's /proc knows it. That is not getpid() in a container that reads its host. */
int root_own_pid(struct root *root);

/*
 * Returns a file's text, trimmed, and free of what copying adds: CR, NUL padding, a byte-order
 * mark. The caller may change it, and it lasts until the next read. NULL sets errno, to ENODATA
 * for an empty file.
 */
__printf(2, 3) char *root_read(struct root *root, const char *format, ...);

/* The same for another program's file, which must be a regular one of at @most so many bytes. */
__printf(3, 4) char *root_read_within(struct root *root, ssize_t most, const char *format, ...);

/*
 * After a read or a listing that gave nothing: whether there is something that it could not read.
 */
static inline bool root_was_unreadable(void)
{
	return errno != ENOENT && errno != ENODATA;
}

/* The S_IFMT bits of a file, which may be a link. 0 sets errno. */
__printf(2, 3) mode_t root_type(struct root *root, const char *format, ...);

/* The path that was last asked for, to name it in a message. */
const char *root_last_path(const struct root *root);

/* Opens a file of any type for reading. An archive has none to open. */
__printf(2, 3) int root_open_file(struct root *root, const char *format, ...);

/* Calls @visit for each name in @directory. Returns how many there are; 0 sets errno. */
int root_list(struct root *root, const char *directory, void (*visit)(const char *name, void *arg),
	      void *arg);

#endif
