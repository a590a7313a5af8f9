/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A machine's files: this machine's, a directory's or an archive's. Paths are relative to the
 * root, and neither a symbolic link nor ".." leads out of it.
 */
#ifndef PROBE_ROOT_H
#define PROBE_ROOT_H

#include "lib/base.h"

#define CPU_DIR		      "sys/devices/system/cpu"
#define INTEL_IDLE_PARAMETERS "sys/module/intel_idle/parameters"

struct root;

/* NULL is this machine. Fails with EX_DATAERR if @path cannot be read. */
struct root *root_open(const char *path);
void root_close(struct root *root);

/* Whether the running kernel's sysfs and procfs are behind it, as at / or a container's /host. */
bool root_is_live(const struct root *root);

/*
 * Returns a file's text, trimmed, and free of what copying adds: CR, NUL padding, a byte-order
 * mark. The caller may change it, and it lasts until the next read. NULL sets errno, to ENODATA
 * for an empty file.
 */
__printf(2, 3) char *root_read(struct root *root, const char *format, ...);

/* The path that was last asked for, to name it in a message. */
const char *root_last_path(const struct root *root);

/* Opens a file of any type for reading. An archive has none to open. */
__printf(2, 3) int root_open_file(struct root *root, const char *format, ...);

/* Calls @visit for each name in @directory, perhaps twice. Returns how many calls it made. */
int root_list(struct root *root, const char *directory, void (*visit)(const char *name, void *arg),
	      void *arg);

#endif
