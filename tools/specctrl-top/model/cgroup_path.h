/* SPDX-License-Identifier: GPL-2.0-only */
/* What the path of a cgroup tells by itself: what it lies under, and who manages it. */
#ifndef MODEL_CGROUP_PATH_H
#define MODEL_CGROUP_PATH_H

#include "lib/base.h"

#define CGROUP_MOUNT	 "/sys/fs/cgroup"
#define CGROUP_PATH_SIZE 384

/* A cgroup's path with that of its mount. */
#define CGROUP_FOLDER_SIZE (CGROUP_PATH_SIZE + 64)

/*
 * The hierarchies that matter here. Under cgroup v2 they are all one. Under v1 each is a tree of
 * its own, and a thread has a path in each.
 */
enum hierarchy_id {
	HIERARCHY_UNITS, /* where systemd keeps its units: cgroup v2, or else name=systemd */
	HIERARCHY_CPU,
	HIERARCHY_CPUSET,
	NR_HIERARCHIES
};

/* Of a thread's paths, any of which may be empty, the one that says most about whose it is. */
const char *cgroup_most_telling(const char *const paths[NR_HIERARCHIES]);

/* Whether @path is @ancestor or lies under it, however the slashes were typed. */
bool cgroup_is_under(const char *path, const char *ancestor);

/* The same, where the ancestor was typed as a path, a folder or a line of /proc/PID/cgroup. */
bool cgroup_is_under_typed(const char *path, const char *typed);

/* Cuts off the last name. Returns false at the root, which is then the empty string. */
bool cgroup_go_up(char *path);

/* Whether the kubelet made it, and so puts its settings back. */
bool cgroup_is_pod(const char *path);

/*
 * Copies the path of the cgroup whose settings one would change: that of the systemd unit which
 * @path is part of, or else @path itself. Returns the unit's name, within @group, or NULL.
 */
const char *cgroup_group(const char *path, char group[CGROUP_PATH_SIZE]);

/* Whether a unit is a login session, a user's manager or init, and so holds other programs too. */
bool unit_is_shared(const char *unit);

#endif
