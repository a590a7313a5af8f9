// SPDX-License-Identifier: GPL-2.0-only
#include "model/cgroup_path.h"

#include "lib/text.h"

bool cgroup_is_under(const char *path, const char *ancestor)
{
	for (;;) {
		size_t length;

		path += strspn(path, "/");
		ancestor += strspn(ancestor, "/");
		length = strcspn(ancestor, "/");
		if (!length)
			return true;
		if (strcspn(path, "/") != length || strncmp(path, ancestor, length) != 0)
			return false;
		path += length;
		ancestor += length;
	}
}

/*
 * Under v1 the first folder in the mount is a hierarchy, and under v2 it is a cgroup. A recording
 * does not say which, so both are tried. Alone it is a cgroup, as a hierarchy would select all.
 */
static bool is_under_folder(const char *path, const char *folder)
{
	static const char *const hierarchies[] = {
		"unified", "systemd", "cpu,cpuacct", "cpuacct,cpu", "cpu", "cpuacct", "cpuset",
	};
	const char *first = folder + strspn(folder, "/"), *rest = first + strcspn(first, "/");

	for_each_entry(hierarchy, hierarchies)
		if (cgroup_is_under(first, *hierarchy) && rest[strspn(rest, "/")] &&
		    cgroup_is_under(path, rest))
			return true;
	return cgroup_is_under(path, folder);
}

bool cgroup_is_under_typed(const char *path, const char *typed)
{
	const char *folder = text_after(typed, CGROUP_MOUNT);
	size_t digits = strspn(typed, "0123456789");

	if (digits && typed[digits] == ':' && strchr(typed + digits + 1, ':'))
		return cgroup_is_under(path, strchr(typed + digits + 1, ':') + 1);
	return folder ? is_under_folder(path, folder) : cgroup_is_under(path, typed);
}

bool cgroup_go_up(char *path)
{
	char *slash = strrchr(path, '/');

	if (slash)
		*slash = '\0';
	return slash;
}

/*
 * systemd puts a unit in a controller's tree only as deep as some setting needs, while libvirt and
 * cgexec make cgroups there that systemd's tree lacks.
 */
const char *cgroup_most_telling(const char *const paths[NR_HIERARCHIES])
{
	const char *units = paths[HIERARCHY_UNITS], *cpu = paths[HIERARCHY_CPU];
	const char *best = *units && cgroup_is_under(units, cpu) ? units : cpu;

	return strlen(best) <= 1 && *paths[HIERARCHY_CPUSET] ? paths[HIERARCHY_CPUSET] : best;
}

bool cgroup_is_pod(const char *path)
{
	return strstr(path, "kubepods");
}

static bool has_suffix(const char *name, size_t length, const char *suffix)
{
	return length > strlen(suffix) && text_after(name + length - strlen(suffix), suffix);
}

/* The system's units lie under slices alone. What is under a unit has been delegated to it. */
const char *cgroup_group(const char *path, char group[CGROUP_PATH_SIZE])
{
	text_copy(group, CGROUP_PATH_SIZE, path);
	for (char *name = group; *name == '/';) {
		size_t length = strcspn(++name, "/");

		if (has_suffix(name, length, ".service") || has_suffix(name, length, ".scope")) {
			name[length] = '\0';
			/* systemd puts "_" before a name that could clash with a kernel's file. */
			return name + (*name == '_');
		}
		if (!has_suffix(name, length, ".slice"))
			break;
		name += length;
	}
	return NULL;
}

bool unit_is_shared(const char *unit)
{
	return text_after(unit, "session-") || text_after(unit, "user@") ||
	       text_is(unit, "init.scope");
}
