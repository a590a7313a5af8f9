/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine's cgroups: the kernel knows each by an id, and people by a path or a name. */
#ifndef PROBE_LIVE_CGROUPS_H
#define PROBE_LIVE_CGROUPS_H

#include "probe/tenant_names.h"

struct cgroup {
	uint64_t id;
	char *path;
};

struct cgroup_list {
	struct cgroup *list; /* by id */
	size_t count;
};

struct cgroup_tree {
	struct cgroup_list now, before; /* a thread's last time may be read after its cgroup went */
	bool fresh;			/* it was walked in this interval */

	/* Ids only rise. Every cgroup up to this one was made before the last walk began. */
	uint64_t settled_id;
};

struct cgroups {
	struct root *root;
	struct cgroup_tree trees[NR_HIERARCHIES];
	struct tenant_names names;
};

void cgroups_init(struct cgroups *cgroups, struct root *root);
void cgroups_free(struct cgroups *cgroups);

/* Begins an interval, in which each tree is walked once at most, and only for an id that is new. */
void cgroups_begin(struct cgroups *cgroups);
void cgroups_walk(struct cgroups *cgroups);

/* Whether a hierarchy has a tree of its own, and is not another name for an earlier one. */
bool cgroups_has_tree(const struct cgroups *cgroups, enum hierarchy_id hierarchy);

/* Returns "" for one that is gone, or that no mount shows. It lasts until the next interval. */
const char *cgroups_path(struct cgroups *cgroups, enum hierarchy_id hierarchy, uint64_t id);

#define for_each_cgroup(cgroup, cgroups, hierarchy)                              \
	for (const struct cgroup *cgroup = (cgroups)->trees[hierarchy].now.list; \
	     cgroup && cgroup < (cgroups)->trees[hierarchy].now.list +           \
					(cgroups)->trees[hierarchy].now.count;   \
	     cgroup++)

#endif
