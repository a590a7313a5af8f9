// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/cgroups.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/hierarchy.h"

#define ROOT_CGROUP_ID 1

/* A cgroup's id is the inode number of its folder. Returns -1 if @path is not one. */
static int open_cgroup(const struct cgroups *cgroups, const char *path, uint64_t *id)
{
	char folder[PATH_MAX];
	struct stat status;
	int fd;

	if (!hierarchy_folder(&hierarchies_of(cgroups->root)[cgroups->hierarchy], path, folder))
		return -1;
	fd = root_open_file(cgroups->root, "%s", folder);
	if (fd < 0)
		return -1;
	if (fstat(fd, &status) || !S_ISDIR(status.st_mode)) {
		close(fd);
		return -1;
	}
	*id = status.st_ino;
	return fd;
}

static void add(struct cgroups *cgroups, uint64_t id, const char *path)
{
	cgroups->list = must_grow(cgroups->list, cgroups->count, sizeof(*cgroups->list));
	cgroups->list[cgroups->count++] = (struct cgroup){ id, must(strdup(path)) };
}

static void add_children(struct cgroups *cgroups, const char *parent)
{
	uint64_t id;
	int fd = open_cgroup(cgroups, parent, &id);
	DIR *folder = fd < 0 ? NULL : must(fdopendir(fd));
	const struct dirent *entry;
	char path[PATH_MAX];

	if (!folder)
		return;
	while ((entry = readdir(folder))) {
		if (entry->d_type != DT_DIR || text_is(entry->d_name, ".") ||
		    text_is(entry->d_name, ".."))
			continue;
		if (snprintf(path, sizeof(path), "%s/%s", parent[1] ? parent : "", entry->d_name) <
		    (int)sizeof(path))
			add(cgroups, entry->d_ino, path);
	}
	closedir(folder);
}

static int compare_ids(const void *first, const void *second)
{
	const struct cgroup *a = first, *b = second;

	return (a->id > b->id) - (a->id < b->id);
}

static void walk(struct cgroups *cgroups)
{
	const char *top = hierarchies_of(cgroups->root)[cgroups->hierarchy].top;
	uint64_t id = ROOT_CGROUP_ID;
	int fd = open_cgroup(cgroups, top, &id);

	cgroups_free(cgroups);
	if (fd >= 0)
		close(fd);
	add(cgroups, id, *top ? top : "/");
	for (size_t i = 0; i < cgroups->count; i++)
		add_children(cgroups, cgroups->list[i].path);
	qsort(cgroups->list, cgroups->count, sizeof(*cgroups->list), compare_ids);
	cgroups->fresh = true;
}

static const struct cgroup *look_up(const struct cgroups *cgroups, uint64_t id)
{
	return cgroups->count ? bsearch(&(struct cgroup){ id }, cgroups->list, cgroups->count,
					sizeof(*cgroups->list), compare_ids) :
				NULL;
}

const char *cgroups_path(struct cgroups *cgroups, uint64_t id)
{
	const struct cgroup *found;

	if (!cgroups->fresh && !look_up(cgroups, id))
		walk(cgroups);
	found = look_up(cgroups, id);
	return found ? found->path : "";
}

void cgroups_free(struct cgroups *cgroups)
{
	for (size_t i = 0; i < cgroups->count; i++)
		free(cgroups->list[i].path);
	free(cgroups->list);
	*cgroups = (struct cgroups){ cgroups->root, cgroups->hierarchy };
}

/* The path is the tree's own, however the slashes were typed. */
struct cgroup cgroups_find(struct root *root, const char *typed)
{
	const struct hierarchy *units = &hierarchies_of(root)[HIERARCHY_UNITS];
	const char *mount = units->mount, *path;
	struct cgroups cgroups = { root };
	char absolute[PATH_MAX];
	struct cgroup found;
	int fd;

	if (!*mount || units->number != HIERARCHY_V2)
		fail(EX_USAGE,
		     "--cgroup %s: no cgroup v2 is mounted on " CGROUP_MOUNT
		     "; select the workload with -p or --comm",
		     typed);
	/* The last is a line of /proc/PID/cgroup. */
	path = text_after(typed, mount) ?: text_after(typed, "0::") ?: typed;
	snprintf(absolute, sizeof(absolute), "/%s", path);
	fd = open_cgroup(&cgroups, absolute, &found.id);
	if (fd < 0)
		fail(EX_USAGE,
		     "--cgroup %s: there is no such cgroup under %s; /proc/PID/cgroup has a "
		     "process's",
		     typed, mount);
	close(fd);
	found.path = must(strdup(cgroups_path(&cgroups, found.id)));
	cgroups_free(&cgroups);
	return found;
}
