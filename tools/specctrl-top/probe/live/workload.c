// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/workload.h"

#include <stdlib.h>

#include "lib/fail.h"

/* A thread that may go wherever the scheduler balances has no CPUs of its own. */
static bool is_pinned(const struct machine *machine, const struct cpuset *allowed)
{
	struct cpuset barred = machine->online;

	cpuset_remove(&barred, &machine->isolated);
	cpuset_remove(&barred, allowed);
	return !cpuset_empty(&barred);
}

static void add_process(struct workload *workload, struct root *root, const struct machine *machine,
			int pid)
{
	size_t nr_before = workload->nr_tasks;
	struct id_list tids = {};

	task_list(&tids, root, pid);
	workload->tasks = must(
		reallocarray(workload->tasks, nr_before + tids.count + 1, sizeof(struct task)));

	for (size_t i = 0; i < tids.count; i++) {
		struct task *task = &workload->tasks[workload->nr_tasks];
		struct cpuset allowed;

		if (!task_read(task, root, pid, tids.ids[i]) ||
		    !task_read_status(&task->thread, root, &allowed))
			continue;
		workload->nr_tasks++;
		cpuset_and(&allowed, &machine->online);
		cpuset_or(&workload->allowed, &allowed);
		if (is_pinned(machine, &allowed))
			cpuset_or(&workload->cpus, &allowed);
		else if (task->runnable)
			cpuset_add(&workload->cpus, task->cpu);
	}
	free(tids.ids);
	if (workload->nr_tasks == nr_before)
		fail(EX_USAGE, "-p %d: there is no such process", pid);
}

void workload_start(struct workload *workload, struct root *root, const struct machine *machine,
		    const struct workload_selectors *selectors)
{
	*workload = (struct workload){};
	for (size_t i = 0; i < selectors->nr_pids; i++)
		add_process(workload, root, machine, selectors->pids[i]);
}

void workload_finish(struct workload *workload, struct root *root, struct sample *sample)
{
	uint64_t *most = must_calloc(sample->machine.nr_cpus, sizeof(*most));
	struct cpuset last_seen = {};

	for (size_t i = 0; i < workload->nr_tasks; i++) {
		const struct task *was = &workload->tasks[i];
		uint64_t used;
		struct task task;

		if (!task_read(&task, root, was->thread.pid, was->thread.tid))
			task = *was;
		if (task.cpu >= sample->machine.nr_cpus)
			continue;
		cpuset_add(&last_seen, task.cpu);
		used = task.ticks - was->ticks + task.runnable;
		if (used <= most[task.cpu])
			continue;
		most[task.cpu] = used;
		cpuset_add(&workload->cpus, task.cpu);
		sample->cpus[task.cpu].thread = was->thread;
	}
	if (cpuset_empty(&workload->cpus))
		workload->cpus = last_seen;
	free(most);
	free(workload->tasks);
}
