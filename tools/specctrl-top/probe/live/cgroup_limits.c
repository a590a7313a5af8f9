// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/cgroup_limits.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/hierarchy.h"
#include "probe/live/task.h"

/* A group with more than these is not counted, and no fix gives it a cpuset. */
#define MAX_MEMBERS 4096
#define MAX_CGROUPS 256

/* Returns false at the root, which is then the empty string. */
static bool go_up(char *cgroup)
{
	char *slash = strrchr(cgroup, '/');

	if (slash)
		*slash = '\0';
	return slash;
}

static bool is_v1(struct root *root, enum hierarchy_id id)
{
	return hierarchies_of(root)[id].number != HIERARCHY_V2;
}

static char *read_file(struct root *root, enum hierarchy_id id, const char *cgroup,
		       const char *file)
{
	char folder[PATH_MAX];

	errno = ENOENT;
	if (!hierarchy_folder(&hierarchies_of(root)[id], cgroup, folder))
		return NULL;
	return root_read(root, "%s/%s", folder, file);
}

static void name_folder(char to[CGROUP_FOLDER_SIZE], struct root *root, enum hierarchy_id id,
			const char *cgroup)
{
	char folder[PATH_MAX] = "";

	hierarchy_folder(&hierarchies_of(root)[id], cgroup, folder);
	text_copy(to, CGROUP_FOLDER_SIZE, folder);
}

static bool read_cpus(struct cpuset *cpus, struct root *root, const char *cgroup, const char *file)
{
	const char *text = read_file(root, HIERARCHY_CPUSET, cgroup, file);

	return (text || errno == ENODATA) && !cpuset_parse_list(cpus, text ?: "");
}

/* Goes up from @cgroup to the first that has a cpuset, and reads the CPUs that it really has. */
static bool read_effective(struct cpuset *cpus, struct root *root, char *cgroup)
{
	const char *file = is_v1(root, HIERARCHY_CPUSET) ? "cpuset.effective_cpus" :
							   "cpuset.cpus.effective";

	do {
		if (read_cpus(cpus, root, cgroup, file))
			return true;
	} while (go_up(cgroup));
	return false;
}

/* The cpuset that limits a thread is the outermost of those that have just its CPUs. */
static void read_permitted(struct placement *placement, struct root *root,
			   const struct machine *machine, const char *cgroup)
{
	char path[CGROUP_PATH_SIZE];
	struct cpuset above;

	text_set(path, cgroup);
	*placement->limited_by = '\0';
	if (!*path || !read_effective(&placement->permitted, root, path)) {
		const struct thread *thread = &placement->actor.thread;
		const char *cpuset = root_read(root, "proc/%d/task/%d/cpuset", thread->pid,
					       thread->tid);

		/* Of a cpuset that cannot be read, we know only that it takes in the affinity. */
		placement->permitted = strlen(cpuset ?: "") > 1 ? placement->affinity :
								  machine->online;
		return;
	}
	do
		text_set(placement->limited_by, text_is(path, "/") ? "" : path);
	while (go_up(path) && read_effective(&above, root, path) &&
	       cpuset_equal(&above, &placement->permitted));
}

void placement_read_cpusets(struct placement *placement, struct root *root,
			    const struct machine *machine, const char *cgroup)
{
	char group[CGROUP_PATH_SIZE];
	struct tenant_cgroup owner;

	read_permitted(placement, root, machine, cgroup);
	text_set(placement->group, tenant_cgroup_parse(&owner, cgroup) ? owner.path : cgroup);
	text_set(group, placement->group);
	name_folder(placement->group_folder, root, HIERARCHY_CPUSET, group);
	placement->has_cpuset = read_cpus(&placement->group_cpus, root, group, "cpuset.cpus");
	if (!go_up(group) || !read_effective(&placement->group_permitted, root, group))
		placement->group_permitted = machine->online;
}

struct census {
	struct placement *placement;
	struct root *root;
	char folder[PATH_MAX];
	int nr_cgroups;
};

static void count_members(struct census *census);

static void count_child(const char *name, void *arg)
{
	struct census *census = arg;
	size_t length = strlen(census->folder);

	if (*name == '.' || !S_ISDIR(root_type(census->root, "%s/%s", census->folder, name)))
		return;
	text_add(census->folder, "/", "%s", name);
	count_members(census);
	census->folder[length] = '\0';
}

static void count_members(struct census *census)
{
	struct placement *placement = census->placement;
	char folder[PATH_MAX], *text;
	struct cpuset affinity;
	long id;

	if (++census->nr_cgroups > MAX_CGROUPS || placement->group_threads > MAX_MEMBERS)
		return;
	text = root_read(census->root, "%s/cgroup.procs", census->folder);
	for_each_line(line, text)
		placement->group_processes++;
	text = root_read(census->root, "%s/%s", census->folder,
			 is_v1(census->root, HIERARCHY_CPUSET) ? "tasks" : "cgroup.threads");
	for_each_line(line, text) {
		placement->group_threads++;
		/* A thread outside our pid namespace is listed as 0, and may have any affinity. */
		if (!text_to_long(line, 10, &id) || !id ||
		    (task_affinity((int)id, &affinity) &&
		     !cpuset_covers(&affinity, &placement->permitted)))
			placement->group_pinned++;
	}
	text_set(folder, census->folder);
	root_list(census->root, folder, count_child, census);
}

void placement_read_members(struct placement *placement, struct root *root)
{
	struct census census = { placement, root };
	struct tenant_cgroup owner;

	placement->group_threads = 0;
	placement->group_processes = 0;
	placement->group_pinned = 0;
	tenant_cgroup_parse(&owner, placement->group);
	if (strlen(placement->group) < 2 || !*placement->group_folder ||
	    tenant_is_shared(&owner.tenant))
		return;
	text_set(census.folder, placement->group_folder);
	count_members(&census);
	if (census.nr_cgroups > MAX_CGROUPS || placement->group_threads > MAX_MEMBERS)
		placement->group_threads = 0;
}

static bool read_number(long *number, struct root *root, const struct quota *quota,
			const char *file)
{
	return text_to_signed(read_file(root, HIERARCHY_CPU, quota->cgroup, file), number);
}

static bool read_quota_v1(struct quota *quota, struct root *root)
{
	long rt_runtime_us;

	read_number(&quota->quota_us, root, quota, "cpu.cfs_quota_us");
	quota->quota_us = MAX(quota->quota_us, 0);
	read_number(&quota->weight, root, quota, "cpu.shares");
	quota->has_burst = read_number(&quota->burst_us, root, quota, "cpu.cfs_burst_us");
	quota->bars_realtime = read_number(&rt_runtime_us, root, quota, "cpu.rt_runtime_us") &&
			       !rt_runtime_us;
	return read_number(&quota->period_us, root, quota, "cpu.cfs_period_us");
}

static bool read_quota_v2(struct quota *quota, struct root *root)
{
	char *text;

	read_number(&quota->weight, root, quota, "cpu.weight");
	quota->has_burst = read_number(&quota->burst_us, root, quota, "cpu.max.burst");
	text = read_file(root, HIERARCHY_CPU, quota->cgroup, "cpu.max");
	text_to_long(strsep(&text, " "), 10, &quota->quota_us);
	return text_to_long(text, 10, &quota->period_us);
}

static bool read_quota(struct quota *quota, struct root *root, const char *cgroup)
{
	*quota = (struct quota){ .is_v1 = is_v1(root, HIERARCHY_CPU) };
	text_set(quota->cgroup, cgroup);
	if (!(quota->is_v1 ? read_quota_v1 : read_quota_v2)(quota, root) || quota->period_us <= 0)
		return false;
	name_folder(quota->folder, root, HIERARCHY_CPU, cgroup);
	quota->was_reached = quota->quota_us &&
			     !strstr(read_file(root, HIERARCHY_CPU, cgroup, "cpu.stat") ?: "",
				     "nr_throttled 0\n");
	return true;
}

/* The root has a quota too, where it is that of a container's cgroup namespace. */
void placements_read_quotas(struct placements *placements, struct root *root, const char *cgroup)
{
	char path[CGROUP_PATH_SIZE];
	struct quota quota;

	if (!*cgroup)
		return;
	text_set(path, text_is(cgroup, "/") ? "" : cgroup);
	do {
		if (placements->nr_quotas == MAX_QUOTAS || quota_of(placements, path))
			return;
		if (!read_quota(&quota, root, path))
			continue;
		placements->quotas = must_grow(placements->quotas, placements->nr_quotas,
					       sizeof(quota));
		placements->quotas[placements->nr_quotas++] = quota;
	} while (go_up(path));
}
