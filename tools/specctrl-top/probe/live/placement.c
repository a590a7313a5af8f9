// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/placement.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/task.h"

#define CGROUPS	 "sys/fs/cgroup"
#define NODE_DIR "sys/devices/system/node"

/* Pids are used again, so a line of parents that is read step by step could be a circle. */
#define MAX_ANCESTORS 64

/* Returns false at the root, which is then the empty string. */
static bool go_up(char *cgroup)
{
	char *slash = strrchr(cgroup, '/');

	if (slash)
		*slash = '\0';
	return slash;
}

static bool read_cpus(struct cpuset *cpus, struct root *root, const char *cgroup, const char *file)
{
	const char *text = root_read(root, CGROUPS "%s/%s", cgroup, file);

	return (text || errno == ENODATA) && !cpuset_parse_list(cpus, text ?: "");
}

/* The kernel names the cpuset that holds a thread, in the tree of cgroups v2 or that of v1. */
static void read_permitted(struct placement *placement, struct root *root,
			   const struct machine *machine)
{
	const struct thread *thread = &placement->actor.thread;
	char cpuset[CGROUP_PATH_SIZE];

	text_set(cpuset, root_read(root, "proc/%d/task/%d/cpuset", thread->pid, thread->tid) ?: "");
	if (read_cpus(&placement->permitted, root, cpuset, "cpuset.cpus.effective") ||
	    !cpuset_parse_list(&placement->permitted,
			       root_read(root, CGROUPS "/cpuset%s/cpuset.effective_cpus", cpuset) ?:
				       "?"))
		return;
	/* Of a cpuset that cannot be read, we know only that it takes in the thread's affinity. */
	placement->permitted = strlen(cpuset) > 1 ? placement->affinity : machine->online;
}

static void read_group(struct placement *placement, struct root *root,
		       const struct machine *machine)
{
	char group[CGROUP_PATH_SIZE];

	cgroup_group(placement->actor.cgroup, group);
	placement->has_cpuset = read_cpus(&placement->group_cpus, root, group, "cpuset.cpus");
	while (go_up(group))
		if (read_cpus(&placement->group_permitted, root, group, "cpuset.cpus.effective"))
			return;
	placement->group_permitted = machine->online;
}

static bool has_ssbd(struct task *task, struct root *root, int pid)
{
	return task_read(task, root, pid, pid) && task_read_status(&task->thread, root, NULL) &&
	       task->thread.ssbd;
}

/* SSBD is inherited over fork and exec. Before Linux 5.16 a seccomp filter sets it by default. */
static void find_ssbd_origin(struct placement *placement, struct root *root)
{
	struct thread *from = &placement->ssbd_from;
	struct task task = { .parent = placement->actor.thread.pid };

	*from = placement->actor.thread;
	for (int i = 0; i < MAX_ANCESTORS && task.parent && has_ssbd(&task, root, task.parent); i++)
		*from = task.thread;
	placement->ssbd_by_seccomp =
		from->ssbd == CONTROL_FORCED && task_has_seccomp(root, from) &&
		strstr(root_read(root, CPU_DIR "/vulnerabilities/spec_store_bypass") ?: "",
		       "seccomp");
}

static void read_thread(struct placement *placement, struct root *root,
			const struct machine *machine)
{
	struct actor *actor = &placement->actor;
	struct cpuset affinity;
	struct task task;

	placement->gone = placement->gone ||
			  !task_read(&task, root, actor->thread.pid, actor->thread.tid) ||
			  task.born != actor->born || task.is_dead ||
			  !task_read_status(&task.thread, root, &affinity);
	if (!placement->gone) {
		actor->thread = task.thread;
		text_set(actor->cgroup, task_read_cgroup(root, &task.thread));
		placement->affinity = affinity;
		placement->immovable = task.is_bound;
		read_permitted(placement, root, machine);
		if (task.thread.ssbd && task.thread.ssbd != CONTROL_GLOBAL &&
		    !placement->ssbd_from.tid)
			find_ssbd_origin(placement, root);
	}
	read_group(placement, root, machine);
}

/*
 * Newer kernels make the file of an interrupt that they manage read-only. Older ones refuse writes.
 */
static void read_interrupt(struct placement *placement, struct root *root,
			   const struct machine *machine)
{
	int irq = placement->actor.irq, fd;
	struct stat file;

	placement->permitted = machine->online;
	placement->gone = cpuset_parse_list(&placement->affinity,
					    root_read(root, "proc/irq/%d/smp_affinity_list", irq) ?:
						    "?");
	fd = root_open_file(root, "proc/irq/%d/smp_affinity_list", irq);
	if (fd < 0)
		return;
	placement->immovable = !fstat(fd, &file) && !(file.st_mode & 0200);
	close(fd);
}

void placement_read(struct placement *placement, struct root *root, const struct machine *machine)
{
	if (placement->actor.kind == ACTOR_IRQ)
		read_interrupt(placement, root, machine);
	else
		read_thread(placement, root, machine);
}

static bool read_quota(struct quota *quota, struct root *root)
{
	char *text = root_read(root, CGROUPS "%s/cpu.max", quota->cgroup);

	quota->quota_us = 0;
	text_to_long(strsep(&text, " "), 10, &quota->quota_us);
	if (!text_to_long(text, 10, &quota->period_us) || quota->period_us <= 0)
		return false;
	quota->was_reached = quota->quota_us &&
			     !strstr(root_read(root, CGROUPS "%s/cpu.stat", quota->cgroup) ?: "",
				     "nr_throttled 0\n");
	return true;
}

static bool has_quota(const struct placements *placements, const char *cgroup)
{
	for_each_quota(quota, placements)
		if (text_is(quota->cgroup, cgroup))
			return true;
	return false;
}

/* The root has a quota too, where it is that of a container's cgroup namespace. */
void placements_read_quotas(struct placements *placements, struct root *root, const char *cgroup)
{
	struct quota quota = {};

	if (!*cgroup)
		return;
	text_set(quota.cgroup, text_is(cgroup, "/") ? "" : cgroup);
	do {
		if (placements->nr_quotas == MAX_QUOTAS || has_quota(placements, quota.cgroup))
			return;
		if (!read_quota(&quota, root))
			continue;
		placements->quotas = must_grow(placements->quotas, placements->nr_quotas,
					       sizeof(quota));
		placements->quotas[placements->nr_quotas++] = quota;
	} while (go_up(quota.cgroup));
}

void placements_read_nodes(struct placements *placements, struct root *root)
{
	struct cpuset nodes;

	/* Nodes are listed as CPUs are. With one, or none, every CPU is near. */
	if (cpuset_parse_list(&nodes, root_read(root, NODE_DIR "/has_cpu") ?: "") ||
	    cpuset_count(&nodes) < 2)
		return;
	placements->nodes = must_calloc(cpuset_count(&nodes), sizeof(*placements->nodes));
	for_each_cpu(node, &nodes)
		cpuset_parse_list(&placements->nodes[placements->nr_nodes++].cpus,
				  root_read(root, NODE_DIR "/node%d/cpulist", node) ?: "");
}
