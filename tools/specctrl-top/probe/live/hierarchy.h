/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the hierarchies of cgroups are mounted, under v1, v2 or both, and how to name a cgroup. */
#ifndef PROBE_LIVE_HIERARCHY_H
#define PROBE_LIVE_HIERARCHY_H

#include <limits.h>

#include "model/cgroup_path.h"
#include "probe/root.h"

#define HIERARCHY_V2 0

struct hierarchy {
	int number;		      /* as /proc/PID/cgroup has it: HIERARCHY_V2, or one of v1 */
	char mount[CGROUP_PATH_SIZE]; /* as the root's own shell would type it; empty if none */
	char top[CGROUP_PATH_SIZE];   /* the cgroup that is mounted there, or empty for the root */

	/* Our cgroup namespace's root, if the mount shows more. /proc gives paths from there. */
	char namespace_root[CGROUP_PATH_SIZE];
};

void hierarchies_read(struct hierarchy hierarchies[NR_HIERARCHIES], struct root *root);

/* The same, by enum hierarchy_id, for the one live machine. They are read once. */
const struct hierarchy *hierarchies_of(struct root *root);

/*
 * Writes the folder that has @cgroup's files, such as "/sys/fs/cgroup/cpu,cpuacct/a", which
 * root_read() takes as it is. Returns false if no mount shows that cgroup.
 */
bool hierarchy_folder(const struct hierarchy *hierarchy, const char *cgroup, char folder[PATH_MAX]);

bool hierarchy_is_v1(struct root *root, enum hierarchy_id id);

/* Reads one of @cgroup's files on the live machine, as root_read() does. */
char *hierarchy_read(struct root *root, enum hierarchy_id id, const char *cgroup, const char *file);

/* Copies the folder of @cgroup on the live machine, or nothing if no mount shows it. */
void hierarchy_name_folder(char to[CGROUP_FOLDER_SIZE], struct root *root, enum hierarchy_id id,
			   const char *cgroup);

/* Copies this hierarchy's path from the text of a /proc/PID/cgroup, which may be NULL. */
void hierarchy_path_in(const struct hierarchy *hierarchy, const char *text,
		       char path[CGROUP_PATH_SIZE]);

#endif
