/* SPDX-License-Identifier: GPL-2.0-only */
/* The tenant of each cgroup, remembered so that the node's files are seldom read. */
#ifndef PROBE_TENANT_NAMES_H
#define PROBE_TENANT_NAMES_H

#include "model/tenant.h"
#include "probe/root.h"

struct tenant_names {
	struct root *root;
	uint64_t now_ns, aged_ns;
	void *recent, *older;	    /* trees, by path: those asked for since @aged_ns, and before */
	unsigned int unnamed_kinds; /* a mask of those of which some tenant has gone by its id */
};

/* Begins an interval. A cgroup that nobody has asked for in some minutes is forgotten. */
void tenant_names_begin(struct tenant_names *names, uint64_t now_ns);
void tenant_names_free(struct tenant_names *names);

/* The kind is TENANT_NONE for an unknown layout. It lasts until the next interval. */
const struct tenant_cgroup *tenant_names_find(struct tenant_names *names, const char *cgroup);

#endif
