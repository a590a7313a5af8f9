/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a task's cgroup in a hierarchy of either version, and whether it is selected. */
#ifndef CGROUP_BPF_H
#define CGROUP_BPF_H

#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "thread_selection.h"

#define MAX_CGROUP_DEPTH 32
#define MAX_HIERARCHIES	 20

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct list_head {
	struct list_head *next;
};

struct kernfs_node {
	__u64 id;
};

struct cgroup_root {
	int hierarchy_id;
};

struct cgroup_subsys_state {
	struct cgroup_subsys_state *parent;
	struct cgroup *cgroup;
};

struct cgroup {
	struct cgroup_subsys_state self;
	struct kernfs_node *kn;
	struct cgroup_root *root;
};

struct cgrp_cset_link {
	struct cgroup *cgrp;
	struct list_head cgrp_link;
};

struct css_set {
	struct cgroup *dfl_cgrp;
	struct list_head cgrp_links;
};

#pragma clang attribute pop

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, struct cgroup_key);
	__type(value, __u8);
} selected_cgroups SEC(".maps");

__u64 settled_cgroup_ids[NR_CGROUP_IDS];

static __always_inline __u64 cgroup_id(struct cgroup *cgroup)
{
	return BPF_CORE_READ(cgroup, kn, id);
}

/* name=systemd has no controller, so only the list of all the set's cgroups leads to it. */
static __always_inline struct cgroup *cgroup_in(struct css_set *set, int hierarchy)
{
	struct list_head *head = (void *)set + bpf_core_field_offset(set->cgrp_links), *link = head;

	if (!hierarchy)
		return BPF_CORE_READ(set, dfl_cgrp);
	for (int i = 0; i < MAX_HIERARCHIES; i++) {
		struct cgrp_cset_link *entry;
		struct cgroup *cgroup;

		link = BPF_CORE_READ(link, next);
		if (link == head)
			break;
		entry = (void *)link - bpf_core_field_offset(struct cgrp_cset_link, cgrp_link);
		cgroup = BPF_CORE_READ(entry, cgrp);
		if (BPF_CORE_READ(cgroup, root, hierarchy_id) == hierarchy)
			return cgroup;
	}
	return NULL;
}

/* It is global, so that the verifier goes through the loop once. */
__noinline int cgroup_is_selected(__u64 address, __u32 hierarchy)
{
	struct cgroup *cgroup = (void *)address;

	for (int depth = 0; depth < MAX_CGROUP_DEPTH && cgroup; depth++) {
		struct cgroup_key key = { hierarchy, cgroup_id(cgroup) };

		if (bpf_map_lookup_elem(&selected_cgroups, &key))
			return 1;
		cgroup = BPF_CORE_READ(cgroup, self.parent, cgroup);
	}
	return 0;
}

#endif
