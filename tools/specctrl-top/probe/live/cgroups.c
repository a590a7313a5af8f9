// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/cgroups.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/hierarchy.h"

#define ROOT_CGROUP_ID 1

static void add(struct cgroup_list *found, uint64_t id, const char *path)
{
	found->list = must_grow(found->list, found->count, sizeof(*found->list));
	found->list[found->count++] = (struct cgroup){ id, must(strdup(path)) };
}

static void free_list(struct cgroup_list *found)
{
	for (size_t i = 0; i < found->count; i++)
		free(found->list[i].path);
	free(found->list);
}

/* A cgroup's id is the inode number of its folder. */
static void visit(struct cgroup_list *found, size_t index, struct root *root,
		  const struct hierarchy *hierarchy)
{
	const char *parent = found->list[index].path;
	const struct dirent *entry;
	char path[PATH_MAX];
	DIR *folder;
	int fd = hierarchy_folder(hierarchy, parent, path) ? root_open_file(root, "%s", path) : -1;

	if (fd < 0)
		return;
	folder = must(fdopendir(fd));
	while ((entry = readdir(folder))) {
		if (entry->d_type != DT_DIR || text_is(entry->d_name, ".."))
			continue;
		if (text_is(entry->d_name, "."))
			found->list[index].id = entry->d_ino;
		else if (snprintf(path, sizeof(path), "%s/%s", parent[1] ? parent : "",
				  entry->d_name) < (int)sizeof(path))
			add(found, entry->d_ino, path);
	}
	closedir(folder);
}

static int compare_ids(const void *first, const void *second)
{
	const struct cgroup *a = first, *b = second;

	return ORDER(a->id, b->id);
}

static void walk(struct cgroups *cgroups, enum hierarchy_id id)
{
	const struct hierarchy *hierarchy = &hierarchies_of(cgroups->root)[id];
	struct cgroup_tree *tree = &cgroups->trees[id];
	struct cgroup_list found = {};

	add(&found, ROOT_CGROUP_ID, *hierarchy->top ? hierarchy->top : "/");
	for (size_t i = 0; i < found.count; i++)
		visit(&found, i, cgroups->root, hierarchy);
	qsort(found.list, found.count, sizeof(*found.list), compare_ids);

	if (tree->now.count)
		tree->settled_id = MAX(tree->settled_id, tree->now.list[tree->now.count - 1].id);
	free_list(&tree->before);
	tree->before = tree->now;
	tree->now = found;
	tree->fresh = true;
}

void cgroups_init(struct cgroups *cgroups, struct root *root)
{
	*cgroups = (struct cgroups){ root, .names.root = root };
	cgroups_begin(cgroups);
}

void cgroups_free(struct cgroups *cgroups)
{
	for_each_entry(tree, cgroups->trees) {
		free_list(&tree->now);
		free_list(&tree->before);
	}
	tenant_names_free(&cgroups->names);
}

void cgroups_begin(struct cgroups *cgroups)
{
	for_each_entry(tree, cgroups->trees)
		tree->fresh = false;
	tenant_names_begin(&cgroups->names, clock_now());
}

bool cgroups_has_tree(const struct cgroups *cgroups, enum hierarchy_id hierarchy)
{
	const struct hierarchy *all = hierarchies_of(cgroups->root);

	for (enum hierarchy_id earlier = 0; earlier < hierarchy; earlier++)
		if (all[earlier].number == all[hierarchy].number)
			return false;
	return true;
}

void cgroups_walk(struct cgroups *cgroups)
{
	for (enum hierarchy_id id = 0; id < NR_HIERARCHIES; id++)
		if (cgroups_has_tree(cgroups, id) && !cgroups->trees[id].fresh)
			walk(cgroups, id);
}

static const struct cgroup *look_up(const struct cgroup_list *found, uint64_t id)
{
	return found->count ? bsearch(&(struct cgroup){ id }, found->list, found->count,
				      sizeof(*found->list), compare_ids) :
			      NULL;
}

const char *cgroups_path(struct cgroups *cgroups, enum hierarchy_id hierarchy, uint64_t id)
{
	struct cgroup_tree *tree = &cgroups->trees[hierarchy];
	const struct cgroup *found;

	if (!tree->fresh && id > tree->settled_id) {
		tree->settled_id = id;
		walk(cgroups, hierarchy);
	}
	found = look_up(&tree->now, id) ?: look_up(&tree->before, id);
	return found ? found->path : "";
}
