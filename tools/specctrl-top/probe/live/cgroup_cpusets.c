// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/cgroup_cpusets.h"

#include "lib/text.h"
#include "probe/live/hierarchy.h"
#include "probe/live/task.h"

/* A group with more than these is not counted, and no fix gives it a cpuset. */
#define MAX_MEMBERS 4096
#define MAX_CGROUPS 256

static bool read_cpus(struct cpuset *cpus, struct root *root, const char *cgroup, const char *file)
{
	const char *text = hierarchy_read(root, HIERARCHY_CPUSET, cgroup, file);

	return (text || errno == ENODATA) && !cpuset_parse_list(cpus, text ?: "");
}

/* Goes up from @cgroup to the first that has a cpuset, and reads the CPUs that it really has. */
static bool read_effective(struct cpuset *cpus, struct root *root, char *cgroup)
{
	const char *file = hierarchy_is_v1(root, HIERARCHY_CPUSET) ? "cpuset.effective_cpus" :
								     "cpuset.cpus.effective";

	do {
		if (read_cpus(cpus, root, cgroup, file))
			return true;
	} while (cgroup_go_up(cgroup));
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
	while (cgroup_go_up(path) && read_effective(&above, root, path) &&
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
	hierarchy_name_folder(placement->group_folder, root, HIERARCHY_CPUSET, group);
	placement->has_cpuset = read_cpus(&placement->group_cpus, root, group, "cpuset.cpus");
	if (!cgroup_go_up(group) || !read_effective(&placement->group_permitted, root, group))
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
			 hierarchy_is_v1(census->root, HIERARCHY_CPUSET) ? "tasks" :
									   "cgroup.threads");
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
