/* SPDX-License-Identifier: GPL-2.0-only */
/* The cgroups of one hierarchy: the kernel knows each by an id, and people by a path. */
#ifndef PROBE_LIVE_CGROUPS_H
#define PROBE_LIVE_CGROUPS_H

#include "model/cgroup_path.h"
#include "probe/root.h"

struct cgroup {
	uint64_t id;
	char *path; /* as /proc gives it */
};

struct cgroups {
	struct root *root;
	enum hierarchy_id hierarchy;
	struct cgroup *list; /* by id */
	size_t count;
	bool fresh; /* the caller clears this when it is worth looking for new ones again */
};

/* Fails with EX_USAGE if there is no such cgroup. The caller frees the path. */
struct cgroup cgroups_find(struct root *root, const char *typed);

/* Returns "" for one that is gone, or outside our cgroup namespace. */
const char *cgroups_path(struct cgroups *cgroups, uint64_t id);
void cgroups_free(struct cgroups *cgroups);

#endif
