// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/hierarchy.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"

/* What a hierarchy of v1 is mounted with. */
static const char *const v1_options[NR_HIERARCHIES] = {
	[HIERARCHY_UNITS] = "name=systemd",
	[HIERARCHY_CPU] = "cpu",
	[HIERARCHY_CPUSET] = "cpuset",
};

/* A line of mountinfo. */
struct mount {
	const char *device, *top, *point, *type, *options;
};

static bool has_option(const char *list, const char *option)
{
	for (; list; list = strchr(list, ',')) {
		const char *rest = text_after(list += *list == ',', option);

		if (rest && strchr(",", *rest))
			return true;
	}
	return false;
}

/* A controller that no hierarchy of v1 has is in that of v2. */
static int find_number(struct root *root, const char *option)
{
	char *text = root_read(root, "proc/self/cgroup");
	long number;

	for_each_line(line, text)
		if (text_to_long(strsep(&line, ":"), 10, &number) &&
		    has_option(strsep(&line, ":"), option))
			return (int)number;
	return HIERARCHY_V2;
}

/* mountinfo writes a space or a backslash as three octal digits. */
static char *unescape(char *text)
{
	for (char *c = text; c && (c = strchr(c, '\\')) && strspn(c + 1, "01234567") >= 3; c++) {
		*c = (char)((c[1] - '0') << 6 | (c[2] - '0') << 3 | (c[3] - '0'));
		memmove(c + 1, c + 4, strlen(c + 4) + 1);
	}
	return text;
}

static bool parse_mount(struct mount *mount, char *line)
{
	char *rest = strstr(line, " - ");

	if (!rest)
		return false;
	rest += strlen(" - ");
	strsep(&line, " ");
	strsep(&line, " ");
	mount->device = strsep(&line, " ");
	mount->top = unescape(strsep(&line, " "));
	mount->point = unescape(strsep(&line, " "));
	mount->type = strsep(&rest, " ");
	strsep(&rest, " ");
	mount->options = rest;
	return mount->point && mount->options;
}

/* mountinfo also lists what a later mount has covered. */
static bool is_visible(const struct mount *mount)
{
	struct stat folder;
	char device[24];

	if (stat(mount->point, &folder))
		return false;
	snprintf(device, sizeof(device), "%u:%u", major(folder.st_dev), minor(folder.st_dev));
	return text_is(device, mount->device);
}

static bool lists_us(struct root *root, const char *folder, const char *own)
{
	char *text = root_read(root, "%s%s/cgroup.procs", folder, own);
	long pid;

	for_each_line(line, text)
		if (text_to_long(line, 10, &pid) && pid == getpid())
			return true;
	return false;
}

/*
 * A mount of more than our cgroup namespace has a top such as "/../..". The kernel does not tell
 * the names that those dots stand for, so we look for ourselves at that depth.
 */
static void find_namespace_root(struct hierarchy *hierarchy, struct root *root, const char *prefix)
{
	char own[CGROUP_PATH_SIZE], pattern[PATH_MAX] = "";
	glob_t folders = {};

	text_add(pattern, "", "%s%s", prefix, hierarchy->mount);
	for (const char *rest = hierarchy->top; (rest = text_after(rest, "/.."));)
		text_add(pattern, "", "/*");
	*hierarchy->top = '\0';
	hierarchy_path_in(hierarchy, root_read(root, "proc/self/cgroup"), own);
	glob(pattern, GLOB_ONLYDIR | GLOB_NOSORT, NULL, &folders);
	for (size_t i = 0; i < folders.gl_pathc && !*hierarchy->namespace_root; i++) {
		const char *folder = folders.gl_pathv[i] + strlen(prefix);

		if (lists_us(root, folder, own))
			text_set(hierarchy->namespace_root, folder + strlen(hierarchy->mount));
	}
	globfree(&folders);
	if (!*hierarchy->namespace_root)
		*hierarchy->mount = '\0';
}

/* Takes the mount in the usual place, or else the first. @prefix is where the root is mounted. */
static void find_mount(struct hierarchy *hierarchy, struct root *root, const char *prefix,
		       const char *option)
{
	char *text = root_read(root, "proc/self/mountinfo");
	struct mount mount;

	for_each_line(line, text) {
		const char *point;

		if (!parse_mount(&mount, line) ||
		    !(hierarchy->number == HIERARCHY_V2 ?
			      text_is(mount.type, "cgroup2") :
			      text_is(mount.type, "cgroup") && has_option(mount.options, option)))
			continue;
		point = text_after(mount.point, prefix);
		if (!point || *point != '/' || !is_visible(&mount) ||
		    (*hierarchy->mount && !cgroup_is_under(point, CGROUP_MOUNT)))
			continue;
		text_set(hierarchy->mount, point);
		text_set(hierarchy->top, text_is(mount.top, "/") ? "" : mount.top);
	}
	if (text_after(hierarchy->top, "/.."))
		find_namespace_root(hierarchy, root, prefix);
}

void hierarchies_read(struct hierarchy hierarchies[NR_HIERARCHIES], struct root *root)
{
	struct hierarchy *units = &hierarchies[HIERARCHY_UNITS], unified = { HIERARCHY_V2 };
	char prefix[PATH_MAX];

	if (!realpath(root_name(root), prefix) || text_is(prefix, "/"))
		*prefix = '\0';
	find_mount(&unified, root, prefix, NULL);
	for (int i = 0; i < NR_HIERARCHIES; i++) {
		hierarchies[i] = (struct hierarchy){ find_number(root, v1_options[i]) };
		if (hierarchies[i].number == HIERARCHY_V2)
			hierarchies[i] = unified;
		else
			find_mount(&hierarchies[i], root, prefix, v1_options[i]);
	}
	/*
	 * A hybrid host has its units in both, and a v2 host may have name=systemd for guests.
	 * But a cgroup2 that a network plugin has mounted elsewhere on a v1 host is empty.
	 */
	if (cgroup_is_under(unified.mount, CGROUP_MOUNT))
		*units = unified;
}

const struct hierarchy *hierarchies_of(struct root *root)
{
	static struct hierarchy hierarchies[NR_HIERARCHIES];
	static bool known;

	if (!known)
		hierarchies_read(hierarchies, root);
	known = true;
	return hierarchies;
}

bool hierarchy_folder(const struct hierarchy *hierarchy, const char *cgroup, char folder[PATH_MAX])
{
	const char *below = text_after(cgroup, hierarchy->top);

	if (!*hierarchy->mount || !below || !strchr("/", *below))
		return false;
	snprintf(folder, PATH_MAX, "%s%s", hierarchy->mount, text_is(below, "/") ? "" : below);
	return true;
}

bool hierarchy_is_v1(struct root *root, enum hierarchy_id id)
{
	return hierarchies_of(root)[id].number != HIERARCHY_V2;
}

char *hierarchy_read(struct root *root, enum hierarchy_id id, const char *cgroup, const char *file)
{
	char folder[PATH_MAX];

	errno = ENOENT;
	if (!hierarchy_folder(&hierarchies_of(root)[id], cgroup, folder))
		return NULL;
	return root_read(root, "%s/%s", folder, file);
}

void hierarchy_name_folder(char to[CGROUP_FOLDER_SIZE], struct root *root, enum hierarchy_id id,
			   const char *cgroup)
{
	char folder[PATH_MAX] = "";

	hierarchy_folder(&hierarchies_of(root)[id], cgroup, folder);
	text_copy(to, CGROUP_FOLDER_SIZE, folder);
}

/* A cgroup outside our namespace stays unknown unless we know where that namespace lies. */
static void make_absolute(const struct hierarchy *hierarchy, const char *given,
			  char path[CGROUP_PATH_SIZE])
{
	text_copy(path, CGROUP_PATH_SIZE, hierarchy->namespace_root);
	while (text_is(given, "/..") || text_after(given, "/../")) {
		if (!cgroup_go_up(path))
			return;
		given += strlen("/..");
	}
	if (!*path || strlen(given) > 1)
		text_append(path, CGROUP_PATH_SIZE, "", "%s", *given ? given : "/");
	text_make_printable(path);
}

void hierarchy_path_in(const struct hierarchy *hierarchy, const char *text,
		       char path[CGROUP_PATH_SIZE])
{
	char *copy = must(strdup(text ?: "")), *rest = copy;
	long number;

	*path = '\0';
	for_each_line(line, rest)
		if (text_to_long(strsep(&line, ":"), 10, &number) && number == hierarchy->number &&
		    strsep(&line, ":") && line)
			make_absolute(hierarchy, line, path);
	free(copy);
}
