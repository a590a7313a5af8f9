// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/cgroups.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "model/cgroup_path.h"

#define ROOT_CGROUP_ID 1

/* A cgroup's id is the inode number of its folder. Returns -1 if @path is not one. */
static int open_cgroup(struct root *root, const char *mount, const char *path, uint64_t *id)
{
	int fd = root_open_file(root, "%s/%s", mount + 1, path);
	struct statfs filesystem;
	struct stat folder;

	if (fd < 0)
		return -1;
	if (fstatfs(fd, &filesystem) || filesystem.f_type != CGROUP2_SUPER_MAGIC ||
	    fstat(fd, &folder) || !S_ISDIR(folder.st_mode)) {
		close(fd);
		return -1;
	}
	*id = folder.st_ino;
	return fd;
}

/* systemd has the second place when it uses cgroups v1 too. */
static const char *find_mount(struct root *root)
{
	static const char *const mounts[] = { CGROUP_MOUNT, CGROUP_MOUNT "/unified" };
	uint64_t id;

	for_each_entry(mount, mounts) {
		int fd = open_cgroup(root, *mount, "", &id);

		if (fd >= 0 && !close(fd))
			return *mount;
	}
	return NULL;
}

static void add(struct cgroups *cgroups, uint64_t id, const char *path)
{
	cgroups->list = must_grow(cgroups->list, cgroups->count, sizeof(*cgroups->list));
	cgroups->list[cgroups->count++] = (struct cgroup){ id, must(strdup(path)) };
}

static void add_children(struct cgroups *cgroups, const char *mount, const char *parent)
{
	uint64_t id;
	int fd = open_cgroup(cgroups->root, mount, parent, &id);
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
	const char *mount = find_mount(cgroups->root);
	uint64_t id = ROOT_CGROUP_ID;

	cgroups_free(cgroups);
	if (mount)
		close(open_cgroup(cgroups->root, mount, "", &id));
	add(cgroups, id, "/");
	for (size_t i = 0; mount && i < cgroups->count; i++)
		add_children(cgroups, mount, cgroups->list[i].path);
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
	*cgroups = (struct cgroups){ cgroups->root };
}

/* The path is the tree's own, however the slashes were typed. */
struct cgroup cgroups_find(struct root *root, const char *typed)
{
	const char *mount = find_mount(root), *path;
	struct cgroups cgroups = { root };
	struct cgroup found;
	int fd;

	if (!mount)
		fail(EX_USAGE,
		     "--cgroup %s: no cgroup v2 is mounted on " CGROUP_MOUNT
		     "; select the workload with -p or --comm",
		     typed);
	/* The last is a line of /proc/PID/cgroup. */
	path = text_after(typed, mount) ?: text_after(typed, "0::") ?: typed;
	fd = open_cgroup(root, mount, path, &found.id);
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
