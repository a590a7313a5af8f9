/* SPDX-License-Identifier: GPL-2.0-only */
/* What the path of a cgroup v2 tells by itself: what it lies under, and who manages it. */
#ifndef MODEL_CGROUP_PATH_H
#define MODEL_CGROUP_PATH_H

#include "lib/base.h"

#define CGROUP_MOUNT	 "/sys/fs/cgroup"
#define CGROUP_PATH_SIZE 384

/* Whether @path is @ancestor or lies under it, however the slashes were typed. */
bool cgroup_is_under(const char *path, const char *ancestor);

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
