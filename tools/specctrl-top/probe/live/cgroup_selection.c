// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/cgroup_selection.h"

#include <bpf/bpf.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/hierarchy.h"

static bool is_selected(struct cgroups *cgroups, const struct workload_selectors *selectors,
			const char *path)
{
	return *path && selectors->nr_cgroups &&
	       selectors_match_cgroup(selectors, path, tenant_names_find(&cgroups->names, path));
}

bool cgroups_are_selected(struct cgroups *cgroups, const struct workload_selectors *selectors,
			  const char *const paths[NR_HIERARCHIES])
{
	for (int i = 0; i < NR_HIERARCHIES; i++)
		if (is_selected(cgroups, selectors, paths[i]))
			return true;
	return false;
}

static bool parent_is_selected(struct cgroups *cgroups, const struct workload_selectors *selectors,
			       enum hierarchy_id hierarchy, const char *path)
{
	char parent[CGROUP_PATH_SIZE], *slash;

	if (text_is(path, "/") || text_is(path, hierarchies_of(cgroups->root)[hierarchy].top))
		return false;
	text_set(parent, path);
	slash = strrchr(parent, '/');
	slash[slash == parent] = '\0';
	return is_selected(cgroups, selectors, parent);
}

/* They are in the order of their hierarchies, and then of their ids. */
static struct cgroup_key *list_selected(struct cgroups *cgroups,
					const struct workload_selectors *selectors, size_t *count)
{
	struct cgroup_key *keys = NULL;

	*count = 0;
	for (enum hierarchy_id hierarchy = 0; hierarchy < NR_HIERARCHIES; hierarchy++) {
		for_each_cgroup(cgroup, cgroups, hierarchy) {
			if (!is_selected(cgroups, selectors, cgroup->path) ||
			    parent_is_selected(cgroups, selectors, hierarchy, cgroup->path))
				continue;
			keys = must_grow(keys, *count, sizeof(*keys));
			keys[(*count)++] = (struct cgroup_key){ hierarchy, cgroup->id };
		}
	}
	return keys;
}

static int compare_keys(const void *first, const void *second)
{
	const struct cgroup_key *a = first, *b = second;

	return ORDER(a->hierarchy, b->hierarchy) ?: ORDER(a->id, b->id);
}

static bool has_key(const struct selected_cgroups *set, const struct cgroup_key *key)
{
	return set->count && bsearch(key, set->keys, set->count, sizeof(*key), compare_keys);
}

/* If the map has no room for them all, no id is settled, so every thread is followed on trial. */
void cgroups_tell_tracer(struct cgroups *cgroups, const struct workload_selectors *selectors,
			 struct selected_cgroups *told, int map, __u64 settled[NR_HIERARCHIES])
{
	struct selected_cgroups now;
	bool has_all = true;
	size_t kept = 0;

	now.keys = list_selected(cgroups, selectors, &now.count);
	for (size_t i = 0; i < told->count; i++)
		if (!has_key(&now, &told->keys[i]))
			bpf_map_delete_elem(map, &told->keys[i]);
	for (size_t i = 0; i < now.count; i++) {
		if (has_key(told, &now.keys[i]) ||
		    !bpf_map_update_elem(map, &now.keys[i], &(__u8){ 1 }, BPF_ANY))
			now.keys[kept++] = now.keys[i];
		else
			has_all = false;
	}
	free(told->keys);
	*told = (struct selected_cgroups){ now.keys, kept };
	for (int i = 0; i < NR_HIERARCHIES; i++)
		WRITE_ONCE(settled[i], has_all ? cgroups->trees[i].settled_id : 0);
}

static bool matches_any(struct cgroups *cgroups, const struct cgroup_selector *selector)
{
	for (enum hierarchy_id hierarchy = 0; hierarchy < NR_HIERARCHIES; hierarchy++)
		for_each_cgroup(cgroup, cgroups, hierarchy)
			if (selector_matches(selector, cgroup->path,
					     tenant_names_find(&cgroups->names, cgroup->path)))
				return true;
	return false;
}

static bool any_is_mounted(struct root *root)
{
	for (int i = 0; i < NR_HIERARCHIES; i++)
		if (*hierarchies_of(root)[i].mount)
			return true;
	return false;
}

static const char *hint_for(const struct cgroups *cgroups, const struct cgroup_selector *selector)
{
	unsigned int kinds = BIT(selector->kind);

	if (selector->kind == TENANT_NONE)
		return "/proc/PID/cgroup has a process's";
	if (selector->kind == TENANT_CONTAINER)
		kinds |= BIT(TENANT_POD);
	return cgroups->names.unnamed_kinds & kinds ? "some names cannot be read, which may take "
						      "root, and --list-tenants shows the "
						      "ids that stand for them" :
						      "--list-tenants shows those that there are";
}

void cgroups_check_selectors(struct cgroups *cgroups, const struct workload_selectors *selectors)
{
	for (size_t i = 0; i < selectors->nr_cgroups; i++) {
		const struct cgroup_selector *selector = &selectors->cgroups[i];
		const char *option = selector_option(selector);

		if (!any_is_mounted(cgroups->root))
			fail(EX_USAGE,
			     "--%s %s: no cgroups are mounted; select the workload with -p or "
			     "--comm",
			     option, selector->typed);
		cgroups_walk(cgroups);
		if (matches_any(cgroups, selector))
			continue;
		if (!selectors->may_come_later)
			fail(EX_USAGE, "--%s %s: there is no such %s; %s", option, selector->typed,
			     option, hint_for(cgroups, selector));
		warning("--%s %s: there is no such %s yet, so it is waited for; %s", option,
			selector->typed, option, hint_for(cgroups, selector));
	}
}
