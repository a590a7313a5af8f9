// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/placement.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/cgroup_cpusets.h"
#include "probe/live/task.h"

#define NODE_DIR "sys/devices/system/node"

/* Pids are used again, so a line of parents that is read step by step could be a circle. */
#define MAX_ANCESTORS 64

/* The scheduler groups the threads of the root cgroup by their sessions, if it is asked to. */
static long read_autogroup(const struct placement *placement, struct root *root)
{
	const char *text;

	if (!text_is(root_read(root, "proc/sys/kernel/sched_autogroup_enabled") ?: "", "1"))
		return 0;
	text = text_after(root_read(root, "proc/%d/autogroup", placement->actor.thread.pid) ?: "",
			  "/autogroup-");
	return text ? strtol(text, NULL, 10) : 0;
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
	struct task_cgroups cgroups;
	struct cpuset affinity;
	struct task task;

	placement->gone = placement->gone ||
			  !task_read(&task, root, actor->thread.pid, actor->thread.tid) ||
			  task.born != actor->born || task.is_dead ||
			  !task_read_status(&task.thread, root, &affinity);
	if (placement->gone)
		return;
	actor->thread = task.thread;
	actor->parent = task.parent;
	actor_set_policy(actor, task.sched_policy, task.rt_priority, task.nice);
	text_set(actor->cgroup, task_read_cgroups(&cgroups, root, &task.thread));
	text_set(placement->cpu_cgroup, cgroups.paths[HIERARCHY_CPU]);
	placement->autogroup = read_autogroup(placement, root);
	placement->affinity = affinity;
	placement->immovable = task.is_bound;
	placement_read_cpusets(placement, root, machine, cgroups.paths[HIERARCHY_CPUSET]);
	if (task.thread.ssbd && task.thread.ssbd != CONTROL_GLOBAL && !placement->ssbd_from.tid)
		find_ssbd_origin(placement, root);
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
