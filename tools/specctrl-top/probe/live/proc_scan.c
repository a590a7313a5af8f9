// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/proc_scan.h"

#include <stdlib.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/time_namespace.h"

/* The thread tracer finds all that run, so beside it only so many are kept. */
#define MAX_SLEEPERS 1000

struct walk {
	struct proc_scan *scan;
	const struct proc_scan_rules *rules;
	struct root *root;
	const struct machine *machine;
	int own_pid;
};

/* A struct scanned_thread starts with its task. */
static int compare_tids(const void *a, const void *b)
{
	return ((const struct task *)a)->thread.tid - ((const struct task *)b)->thread.tid;
}

static bool has_mark(const struct proc_scan_rules *rules, int id, int mark)
{
	return rules->selection.by_marks && id > 0 && id < NR_MARKS && rules->marks[id] & mark;
}

static bool has_selected_comm(const struct proc_scan_rules *rules, const struct task *task)
{
	for (size_t i = 0; i < rules->selectors->nr_comms; i++)
		if (comm_matches(rules->selectors->comms[i], task->thread.comm))
			return true;
	return false;
}

static bool is_in_selected_cgroup(const struct proc_scan_rules *rules,
				  const struct task_cgroups *cgroups)
{
	const char *paths[NR_HIERARCHIES];

	for (int i = 0; i < NR_HIERARCHIES; i++)
		paths[i] = cgroups->paths[i];
	return cgroups_are_selected(rules->cgroups, rules->selectors, paths);
}

/* A thread that may go wherever the scheduler balances has no CPUs of its own. */
static bool is_pinned(const struct machine *machine, const struct cpuset *allowed)
{
	struct cpuset barred = machine->online;

	cpuset_remove(&barred, &machine->isolated);
	cpuset_remove(&barred, allowed);
	return !cpuset_empty(&barred);
}

static bool is_worth_keeping(const struct walk *walk, const struct task *task)
{
	size_t most = task->runnable || task->thread.ssbd ? 2 * MAX_SLEEPERS : MAX_SLEEPERS;

	return walk->rules->wants_schedules || walk->scan->nr_members < most;
}

/* Returns whether the thread is a member, or is gone. */
static bool visit_thread(const struct walk *walk, const struct task *process, int tid,
			 bool selected)
{
	const struct proc_scan_rules *rules = walk->rules;
	struct proc_scan *scan = walk->scan;
	struct scanned_thread member = {};
	struct task_cgroups cgroups;
	struct cpuset allowed;
	const char *cgroup;

	selected |= has_mark(rules, tid, MARK_THREAD);
	if (!selected && !rules->selection.nr_comms && !rules->selection.by_cgroups)
		return false;
	if (!task_read(&member.task, walk->root, process->thread.pid, tid))
		return true;
	selected |= has_selected_comm(rules, &member.task);
	if (!selected && !rules->selection.by_cgroups)
		return false;
	cgroup = task_read_cgroups(&cgroups, walk->root, &member.task.thread);
	if (!selected && !is_in_selected_cgroup(rules, &cgroups))
		return false;

	text_set(member.process_comm, process->thread.comm);
	member.cgroup = must(strdup(cgroup));
	if (!task_read_status(&member.task.thread, walk->root, &allowed)) {
		free(member.cgroup);
		return true;
	}
	cpuset_and(&allowed, &walk->machine->online);
	cpuset_or(&scan->allowed, &allowed);
	/* Of all that runs, some kernel thread is pinned to each CPU. We pin ourselves, too. */
	if (!rules->selection.everything && process->thread.pid != walk->own_pid &&
	    is_pinned(walk->machine, &allowed))
		cpuset_or(&scan->pinned, &allowed);
	member.only_cpu = cpuset_count(&allowed) == 1 ? cpuset_first(&allowed) : ANY_CPU;

	scan->nr_threads++;
	if (!is_worth_keeping(walk, &member.task)) {
		free(member.cgroup);
		return true;
	}
	if (rules->wants_schedules)
		task_read_schedule(&member.schedule, walk->root, &member.task.thread);
	member.time_ns = clock_now();
	scan->members = must_grow(scan->members, scan->nr_members, sizeof(member));
	scan->members[scan->nr_members++] = member;
	return true;
}

static void visit_process(const struct walk *walk, const struct task *process)
{
	const struct proc_scan_rules *rules = walk->rules;
	struct proc_scan *scan = walk->scan;
	int pid = process->thread.pid;
	bool selected = rules->selection.everything || has_mark(rules, pid, MARK_PROCESS) ||
			has_selected_comm(rules, process);
	struct id_list tids = {};
	bool whole = true;

	task_list(&tids, walk->root, pid);
	for (size_t i = 0; i < tids.count; i++)
		whole &= visit_thread(walk, process, tids.ids[i], selected);
	free(tids.ids);
	if (!rules->wants_schedules || !whole || !(selected || tids.count))
		return;
	scan->processes = must_grow(scan->processes, scan->nr_processes, sizeof(*process));
	scan->processes[scan->nr_processes++] = *process;
}

static void mark_descendants(const struct proc_scan_rules *rules, const struct task *processes,
			     size_t count)
{
	/* Pids wrap, so a child may come before its parent. */
	for (bool again = true; again;) {
		again = false;
		for (size_t i = 0; i < count; i++) {
			int pid = processes[i].thread.pid;

			if (pid >= NR_MARKS || has_mark(rules, pid, MARK_PROCESS) ||
			    !has_mark(rules, processes[i].parent, MARK_PROCESS))
				continue;
			rules->marks[pid] |= MARK_PROCESS;
			again = true;
		}
	}
}

void proc_scan_take(struct proc_scan *scan, const struct proc_scan_rules *rules, struct root *root,
		    const struct machine *machine)
{
	struct walk walk = { scan, rules, root, machine, root_own_pid(root) };
	struct id_list pids = {};
	struct task *processes;
	size_t count = 0;

	*scan = (struct proc_scan){
		.time_ns = clock_now(),
		.boot_ticks = start_ticks_now(root),
	};
	task_list(&pids, root, 0);
	processes = must_calloc(pids.count, sizeof(*processes));
	for (size_t i = 0; i < pids.count; i++)
		count += task_read_process(&processes[count], root, pids.ids[i]);
	qsort(processes, count, sizeof(*processes), compare_tids);

	mark_descendants(rules, processes, count);
	for (size_t i = 0; i < count; i++)
		visit_process(&walk, &processes[i]);
	if (scan->nr_members)
		qsort(scan->members, scan->nr_members, sizeof(*scan->members), compare_tids);
	free(processes);
	free(pids.ids);
}

void proc_scan_free(struct proc_scan *scan)
{
	for (size_t i = 0; i < scan->nr_members; i++)
		free(scan->members[i].cgroup);
	free(scan->members);
	free(scan->processes);
}

static const void *find(const struct task *task, const void *list, size_t count, size_t size)
{
	const struct task *found = count ? bsearch(task, list, count, size, compare_tids) : NULL;

	return found && found->born == task->born ? found : NULL;
}

const struct scanned_thread *proc_scan_thread(const struct proc_scan *scan, const struct task *task)
{
	return find(task, scan->members, scan->nr_members, sizeof(*scan->members));
}

const struct task *proc_scan_process(const struct proc_scan *scan, const struct task *process)
{
	return find(process, scan->processes, scan->nr_processes, sizeof(*process));
}

int proc_scan_add_actor(struct thread_table *times, const struct scanned_thread *member)
{
	struct actor actor = task_actor(&member->task);

	text_set(actor.process_comm, member->process_comm);
	text_set(actor.cgroup, member->cgroup);
	return table_add_actor(times, &actor);
}
