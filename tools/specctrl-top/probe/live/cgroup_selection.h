/* SPDX-License-Identifier: GPL-2.0-only */
/* The cgroups that --cgroup, --pod and their like stand for, as tenants come and go. */
#ifndef PROBE_LIVE_CGROUP_SELECTION_H
#define PROBE_LIVE_CGROUP_SELECTION_H

#include "model/selectors.h"
#include "probe/live/cgroups.h"
#include "thread_selection.h"

/* Whether a thread that has these paths, any of which may be empty, is selected. */
bool cgroups_are_selected(struct cgroups *cgroups, const struct workload_selectors *selectors,
			  const char *const paths[NR_HIERARCHIES]);

/* What a tracer's map holds: the selected cgroups whose parents are not. */
struct selected_cgroups {
	struct cgroup_key *keys;
	size_t count;
};

/* Brings the @map up to date, and @told with it, and then the ids that have @settled. */
void cgroups_tell_tracer(struct cgroups *cgroups, const struct workload_selectors *selectors,
			 struct selected_cgroups *told, int map, __u64 settled[NR_HIERARCHIES]);

/* Of a selector that matches nothing, this warns if it may be waited for, and else fails. */
void cgroups_check_selectors(struct cgroups *cgroups, const struct workload_selectors *selectors);

#endif
