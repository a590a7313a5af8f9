// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/busiest_threads.h"

#include <search.h>
#include <stdlib.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "probe/live/task.h"

#define WORTH_NAMING 0.05 /* of a CPU */
#define RUNNABLE     0.01 /* the share credited on first sight, to rank above sleepers */

/* Over less, the ticks of /proc are too coarse to rank threads by. */
#define MIN_RANK_INTERVAL_NS (200 * NSEC_PER_MSEC)

/* Walks take no more than this share of our time, once there are two to compare. */
#define WALK_DUTY  40 /* one part in so many */
#define FREE_WALKS 2

/* A thread's CPU time when the walk last came by. */
struct visit {
	int tid;
	uint64_t ticks;
	uint64_t time_ns;
};

struct busiest {
	struct task task;
	double share;
	uint64_t idle_ticks; /* its CPU's, at the last sample */
};

struct busiest_threads {
	struct busiest *busiest;
	int nr_cpus;
	uint64_t time_ns; /* of the last ranking */
	uint64_t next_rank_ns, next_walk_ns;
	int walks;

	/* The walk over /proc goes on from one sample to the next. */
	struct id_list processes, tasks;
	size_t next_process, next_task;
	void *this_walk, *last_walk; /* trees of visits */
};

struct busiest_threads *busiest_threads_new(void)
{
	return must_calloc(1, sizeof(struct busiest_threads));
}

void busiest_threads_free(struct busiest_threads *threads)
{
	tdestroy(threads->this_walk, free);
	tdestroy(threads->last_walk, free);
	free(threads->processes.ids);
	free(threads->tasks.ids);
	free(threads->busiest);
	free(threads);
}

static double share_of(uint64_t ticks, uint64_t earlier_ticks, uint64_t ns)
{
	return ticks > earlier_ticks && ns ?
		       (double)(ticks - earlier_ticks) * TICK_NS / (double)ns :
		       0;
}

static void consider(struct busiest_threads *threads, const struct task *task, double share)
{
	struct busiest *busiest = task->cpu < threads->nr_cpus ? &threads->busiest[task->cpu] :
								 NULL;

	if (busiest && share > busiest->share) {
		busiest->task = *task;
		busiest->share = share;
	}
}

static int compare_visits(const void *a, const void *b)
{
	return ((const struct visit *)a)->tid - ((const struct visit *)b)->tid;
}

static void visit_thread(struct busiest_threads *threads, struct root *root, int pid, int tid,
			 uint64_t now)
{
	struct visit *visit, **earlier;
	struct task task;

	if (!task_read(&task, root, pid, tid))
		return;
	visit = must_calloc(1, sizeof(*visit));
	*visit = (struct visit){ tid, task.ticks, now };

	earlier = tfind(visit, &threads->last_walk, compare_visits);
	if (earlier)
		consider(threads, &task,
			 share_of(task.ticks, (*earlier)->ticks, now - (*earlier)->time_ns));
	/* We are always running when we look, which says nothing. */
	if (task.runnable && pid != root_own_pid(root))
		consider(threads, &task, RUNNABLE);
	if (*(struct visit **)must(tsearch(visit, &threads->this_walk, compare_visits)) != visit)
		free(visit);
}

static bool walk_has_ended(const struct busiest_threads *threads)
{
	return threads->next_task == threads->tasks.count &&
	       threads->next_process == threads->processes.count;
}

static void walk(struct busiest_threads *threads, struct root *root, uint64_t now)
{
	if (walk_has_ended(threads)) {
		tdestroy(threads->last_walk, free);
		threads->last_walk = threads->this_walk;
		threads->this_walk = NULL;
		task_list(&threads->processes, root, 0);
		threads->next_process = 0;
	}
	for (int budget = THREADS_PER_SAMPLE; budget && !walk_has_ended(threads); budget--) {
		if (threads->next_task == threads->tasks.count) {
			task_list(&threads->tasks, root,
				  threads->processes.ids[threads->next_process++]);
			threads->next_task = 0;
		}
		if (threads->next_task < threads->tasks.count)
			visit_thread(threads, root,
				     threads->processes.ids[threads->next_process - 1],
				     threads->tasks.ids[threads->next_task++], now);
	}
}

/* Reads each CPU's busiest thread again, for where it is now and what it has used since. */
static void reread_busiest(struct busiest_threads *threads, struct root *root,
			   const struct sample *sample)
{
	struct busiest *old = threads->busiest;
	int nr_old = threads->nr_cpus;

	threads->nr_cpus = sample->machine.nr_cpus;
	threads->busiest = must_calloc(threads->nr_cpus, sizeof(*threads->busiest));
	for (int cpu = 0; cpu < nr_old; cpu++) {
		const struct task *was = &old[cpu].task;
		struct task task;

		if (cpu < threads->nr_cpus)
			threads->busiest[cpu].idle_ticks = old[cpu].idle_ticks;
		if (was->thread.tid && task_read(&task, root, was->thread.pid, was->thread.tid))
			consider(threads, &task,
				 share_of(task.ticks, was->ticks,
					  sample->time_ns - threads->time_ns));
	}
	free(old);
}

static void rank(struct busiest_threads *threads, const struct sample *sample, struct root *root)
{
	bool unexplained = !threads->time_ns;

	reread_busiest(threads, root, sample);
	for_each_cpu(cpu, &sample->machine.online) {
		struct busiest *busiest = &threads->busiest[cpu];
		uint64_t idle_ticks = sample->cpus[cpu].idle_ticks;
		double busy = 1 - share_of(idle_ticks, busiest->idle_ticks,
					   sample->time_ns - threads->time_ns);

		unexplained |= sample->cpus[cpu].watched && busy >= WORTH_NAMING &&
			       busiest->share < busy / 2;
		busiest->idle_ticks = idle_ticks;
	}
	if (unexplained && sample->time_ns >= threads->next_walk_ns) {
		uint64_t start = clock_now();

		walk(threads, root, sample->time_ns);
		if (++threads->walks >= FREE_WALKS)
			threads->next_walk_ns = start + (clock_now() - start) * WALK_DUTY;
	}
	threads->time_ns = sample->time_ns;
	threads->next_rank_ns = clock_now() + MIN_RANK_INTERVAL_NS;
}

void busiest_threads_sample(struct busiest_threads *threads, struct sample *sample,
			    struct root *root)
{
	if (sample->time_ns >= threads->next_rank_ns || sample->machine.nr_cpus != threads->nr_cpus)
		rank(threads, sample, root);
	for_each_cpu(cpu, &sample->machine.online)
		sample->cpus[cpu].thread = threads->busiest[cpu].task.thread;
}
