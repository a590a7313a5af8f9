// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/task.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/hierarchy.h"

/* As proc(5) numbers the fields of stat. */
enum {
	STAT_STATE = 3,
	STAT_PPID = 4,
	STAT_FLAGS = 9,
	STAT_UTIME = 14,
	STAT_STIME = 15,
	STAT_CUTIME = 16,
	STAT_CSTIME = 17,
	STAT_NICE = 19,
	STAT_STARTTIME = 22,
	STAT_PROCESSOR = 39,
	STAT_RT_PRIORITY = 40,
	STAT_POLICY = 41
};

#define PF_KTHREAD	  0x00200000
#define PF_NO_SETAFFINITY 0x04000000

static bool parse_stat(struct task *task, char *text, int pid, int tid)
{
	/* A name may hold anything, parentheses too. */
	char *name = text ? strchr(text, '(') : NULL, *rest = text ? strrchr(text, ')') : NULL;
	uint64_t utime, stime, cutime = 0, cstime = 0, born = 0, flags = 0;
	char *fields[STAT_POLICY + 1];
	long cpu, parent = 0, policy = -1, rt_priority = 0, nice = 0;

	if (!name || !rest || rest[1] != ' ')
		return false;
	*rest = '\0';
	rest += 2;
	for (int i = STAT_STATE; i <= STAT_POLICY; i++)
		fields[i] = strsep(&rest, " ");
	if (!text_to_long(fields[STAT_PROCESSOR], 10, &cpu) || cpu >= CPU_LIMIT ||
	    !text_to_u64(fields[STAT_UTIME], 10, &utime) ||
	    !text_to_u64(fields[STAT_STIME], 10, &stime))
		return false;
	text_to_long(fields[STAT_PPID], 10, &parent);
	text_to_u64(fields[STAT_FLAGS], 10, &flags);
	text_to_u64(fields[STAT_CUTIME], 10, &cutime);
	text_to_u64(fields[STAT_CSTIME], 10, &cstime);
	text_to_u64(fields[STAT_STARTTIME], 10, &born);
	text_to_signed(fields[STAT_NICE], &nice);
	text_to_long(fields[STAT_RT_PRIORITY], 10, &rt_priority);
	text_to_long(fields[STAT_POLICY], 10, &policy);

	*task = (struct task){
		.thread = { .pid = pid, .tid = tid },
		.runnable = text_is(fields[STAT_STATE], "R"),
		.is_dead = text_is(fields[STAT_STATE], "Z"),
		.is_bound = flags & PF_NO_SETAFFINITY,
		.cpu = (int)cpu,
		.ticks = utime + stime,
		.reaped_ticks = cutime + cstime,
		.born = born,
		.parent = (int)parent,
		.is_kernel = flags & PF_KTHREAD,
		.sched_policy = (int)policy,
		.rt_priority = (int)rt_priority,
		.nice = (int)nice,
	};
	text_set(task->thread.comm, name + 1);
	return true;
}

bool task_read(struct task *task, struct root *root, int pid, int tid)
{
	return parse_stat(task, root_read(root, "proc/%d/task/%d/stat", pid, tid), pid, tid);
}

bool task_read_process(struct task *task, struct root *root, int pid)
{
	return parse_stat(task, root_read(root, "proc/%d/stat", pid), pid, pid);
}

bool task_read_self(struct task *task, struct root *root)
{
	return parse_stat(task, root_read(root, "proc/thread-self/stat"), 0, 0);
}

struct actor task_actor(const struct task *task)
{
	struct actor actor = { ACTOR_THREAD, task->thread, task->born, task->parent };

	actor_set_policy(&actor, task->sched_policy, task->rt_priority, task->nice);
	return actor;
}

/* A cpuset is laid out as the kernel's own mask is. */
bool task_affinity(int tid, struct cpuset *cpus)
{
	return !sched_getaffinity(tid, sizeof(*cpus), (cpu_set_t *)cpus);
}

static uint64_t number_field(const char *text, const char *key)
{
	char digits[24] = "";
	uint64_t number = 0;

	text_field(text, key, digits, sizeof(digits));
	text_to_u64(digits, 10, &number);
	return number;
}

int task_process_of(struct root *root, int tid)
{
	return (int)number_field(root_read(root, "proc/%d/status", tid), "Tgid");
}

/* Departures come first, so that a thread which leaves and comes back meanwhile shows as back. */
void task_read_schedule(struct schedule *schedule, struct root *root, const struct thread *thread)
{
	char *text = root_read(root, "proc/%d/task/%d/status", thread->pid, thread->tid);

	*schedule = (struct schedule){ .sleeps = number_field(text, "voluntary_ctxt_switches") };
	schedule->departures = schedule->sleeps + number_field(text, "nonvoluntary_ctxt_switches");

	/* A kernel that has the file, and keeps no such statistics, gives zeros. */
	text = root_read(root, "proc/%d/task/%d/schedstat", thread->pid, thread->tid);
	schedule->has_times = text_to_u64(strsep(&text, " "), 10, &schedule->ran_ns) &&
			      text_to_u64(strsep(&text, " "), 10, &schedule->waited_ns) &&
			      text_to_u64(text, 10, &schedule->arrivals) && schedule->arrivals;

	text = root_read(root, "proc/%d/task/%d/sched", thread->pid, thread->tid);
	schedule->has_migrations = text && strstr(text, "\nse.nr_migrations ");
	schedule->migrations = number_field(text, "se.nr_migrations");
}

const char *task_read_cgroups(struct task_cgroups *cgroups, struct root *root,
			      const struct thread *thread)
{
	const struct hierarchy *hierarchies = hierarchies_of(root);
	char *text = root_read(root, "proc/%d/task/%d/cgroup", thread->pid, thread->tid);
	const char *paths[NR_HIERARCHIES];

	for (int i = 0; i < NR_HIERARCHIES; i++) {
		hierarchy_path_in(&hierarchies[i], text, cgroups->paths[i]);
		paths[i] = cgroups->paths[i];
	}
	return cgroup_most_telling(paths);
}

const char *task_read_cgroup(struct root *root, const struct thread *thread)
{
	static struct task_cgroups cgroups;

	return task_read_cgroups(&cgroups, root, thread);
}

static enum control parse_control(const char *status, const char *key)
{
	static const struct {
		const char *words;
		enum control control;
	} meanings[] = {
		{ "thread mitigated", CONTROL_PRCTL },
		{ "thread force mitigated", CONTROL_FORCED },
		{ "globally mitigated", CONTROL_GLOBAL },
		{ "conditional disabled", CONTROL_PRCTL },
		{ "conditional force disabled", CONTROL_FORCED },
		{ "always disabled", CONTROL_GLOBAL },
	};
	char words[40] = "";

	text_field(status, key, words, sizeof(words));
	for_each_entry(meaning, meanings)
		if (text_is(words, meaning->words))
			return meaning->control;
	return CONTROL_OFF;
}

bool task_read_status(struct thread *thread, struct root *root, struct cpuset *allowed)
{
	static const char key[] = "\nCpus_allowed_list:\t";
	char *text = root_read(root, "proc/%d/task/%d/status", thread->pid, thread->tid);
	char *list = text ? strstr(text, key) : NULL;

	if (!list)
		return false;
	thread->ssbd = parse_control(text, "Speculation_Store_Bypass");
	thread->stibp = parse_control(text, "SpeculationIndirectBranch");
	list += strlen(key);
	return !allowed || !cpuset_parse_list(allowed, strsep(&list, "\n"));
}

bool task_has_seccomp(struct root *root, const struct thread *thread)
{
	return number_field(root_read(root, "proc/%d/task/%d/status", thread->pid, thread->tid),
			    "Seccomp");
}

static void add_id(const char *name, void *arg)
{
	struct id_list *list = arg;
	long id;

	if (!text_to_long(name, 10, &id))
		return;
	list->ids = must_grow(list->ids, list->count, sizeof(*list->ids));
	list->ids[list->count++] = (int)id;
}

void task_list(struct id_list *list, struct root *root, int pid)
{
	char path[32] = "proc";

	if (pid)
		snprintf(path, sizeof(path), "proc/%d/task", pid);
	free(list->ids);
	*list = (struct id_list){};
	root_list(root, path, add_id, list);
}
