// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/proc_scan_times.h"

#include <stdlib.h>

#include "lib/fail.h"

/* The user and the system time of stat are each cut down to whole ticks. */
#define TICKS_ERROR_NS (2 * TICK_NS)

/* A running thread's time is added up at each tick, and on a tickless CPU only once a second. */
static double uncounted_ns(const struct scanned_thread *member, const struct machine *machine)
{
	if (!member->task.runnable)
		return 0;
	return cpuset_has(&machine->isolated, member->task.cpu) ? NSEC_PER_SEC : TICK_NS;
}

/*
 * False is no proof of the opposite. sched_info_arrive() does not count the return of a thread that
 * was preempted on its way to sleep, whose arrivals are then too few for the rest of its life.
 */
static bool is_on_cpu(const struct scanned_thread *member)
{
	return member->task.runnable && member->schedule.has_times &&
	       member->schedule.arrivals > member->schedule.departures;
}

/* A thread that neither came nor went had its CPU all along, or never. Its time tells which. */
static bool kept_its_cpu(const struct scanned_thread *was, const struct scanned_thread *is,
			 const struct machine *machine)
{
	const struct schedule *before = &was->schedule, *after = &is->schedule;
	double counted = growth(before->ran_ns, after->ran_ns);

	return was->task.runnable && before->arrivals == after->arrivals &&
	       before->departures == after->departures && counted > 0 &&
	       counted + uncounted_ns(is, machine) >= growth(was->time_ns, is->time_ns);
}

static struct span time_run(const struct scanned_thread *was, const struct scanned_thread *is,
			    const struct machine *machine)
{
	const struct schedule *before = &was->schedule, *after = &is->schedule;
	double ns = growth(was->time_ns, is->time_ns), counted, error = 0;

	if (!was->task.runnable && !is->task.runnable && before->departures == after->departures)
		return SPAN_NONE;
	if (kept_its_cpu(was, is, machine))
		return span_exactly(ns);
	/* One that never slept ran for as long as it did not wait. */
	if (is_on_cpu(was) && is_on_cpu(is) && before->sleeps == after->sleeps)
		return span_exactly(fmax(ns - growth(before->waited_ns, after->waited_ns), 0));

	if (after->has_times) {
		counted = growth(before->ran_ns, after->ran_ns);
	} else {
		counted = growth(was->task.ticks, is->task.ticks) * TICK_NS;
		error = TICKS_ERROR_NS;
	}
	return (struct span){ fmin(fmax(counted - error - uncounted_ns(was, machine), 0), ns),
			      fmin(counted + error + uncounted_ns(is, machine), ns) };
}

static int cpu_of(const struct scanned_thread *was, const struct scanned_thread *is)
{
	const struct schedule *before = &was->schedule, *after = &is->schedule;

	if (was->task.cpu != is->task.cpu)
		return ANY_CPU;
	if (before->departures == after->departures ||
	    (after->has_migrations && before->migrations == after->migrations) ||
	    (is->only_cpu != ANY_CPU && was->only_cpu == is->only_cpu))
		return is->task.cpu;
	return ANY_CPU;
}

/*
 * Returns for how long it surely ran. A thread is read some time after each sample, and not always
 * equally long after, so it gets the same share of the interval as it had between its readings.
 */
static double add_member(struct workload_time *workload, const struct scanned_thread *is,
			 const struct proc_scan *before, const struct machine *machine,
			 double interval_ns)
{
	const struct scanned_thread *was = proc_scan_thread(before, &is->task);
	struct scanned_thread newborn = { .task.cpu = is->task.cpu,
					  .only_cpu = is->only_cpu,
					  .time_ns = before->time_ns };
	struct thread_row row = { proc_scan_add_actor(&workload->times, is), .other = NO_ACTOR };
	struct span ran = time_run(was ?: &newborn, is, machine);
	double scale = interval_ns / fmax(growth((was ?: &newborn)->time_ns, is->time_ns), 1);
	bool joined = !was && is->task.born < before->boot_ticks;

	/* Of an older thread that has only now become a member, we have no earlier counts. */
	if (joined)
		ran.min = 0;
	was = was ?: &newborn;
	row.cpu = cpu_of(was, is);
	if (row.cpu != ANY_CPU && !cpuset_has(&machine->present, row.cpu))
		row.cpu = ANY_CPU;
	row.state = THREAD_RUNNING;
	row.ns = (struct span){ round(ran.min * scale), round(ran.max * scale) };
	table_add_row(&workload->times, row);

	workload->waits_unknown |= !is->schedule.has_times && ran.max && is->schedule.departures;
	row.state = THREAD_RUNNABLE;
	row.ns = span_exactly(
		round(growth(was->schedule.waited_ns, is->schedule.waited_ns) * scale));
	/* The kernel counts a wait only when it ends, and a starved thread's has not. */
	if (is->task.runnable && is->schedule.has_times && !is_on_cpu(is))
		row.ns.max = greater(row.ns.max, round(interval_ns - ran.min * scale));
	if (row.ns.max && !joined)
		table_add_row(&workload->times, row);
	return ran.min;
}

static uint64_t all_ticks(const struct task *process)
{
	return process->ticks + process->reaped_ticks;
}

/*
 * The most time that went to threads which ended before we looked. A process's own counts take in
 * its dead threads, and the children that it has waited for.
 */
static double unseen_ns(const struct proc_scan *before, const struct proc_scan *after,
			const double *seen_ns)
{
	double ns = 0;

	for (size_t i = 0; i < after->nr_processes; i++) {
		const struct task *is = &after->processes[i], *was = proc_scan_process(before, is);
		double missing = growth(was ? all_ticks(was) : 0, all_ticks(is)) * TICK_NS -
				 seen_ns[i];

		if ((was || is->born >= before->boot_ticks) && missing > TICKS_ERROR_NS)
			ns += missing + TICKS_ERROR_NS;
	}
	return ns;
}

/* A thread that has gone may have run, or waited, to the last moment. */
static void add_departed(struct workload_time *workload, const struct proc_scan *before,
			 const struct proc_scan *after, double interval_ns)
{
	for (size_t i = 0; i < before->nr_members; i++) {
		struct thread_row row = { .other = NO_ACTOR,
					  .cpu = ANY_CPU,
					  .ns.max = interval_ns };

		if (proc_scan_thread(after, &before->members[i].task))
			continue;
		row.who = proc_scan_add_actor(&workload->times, &before->members[i]);
		row.state = THREAD_RUNNING;
		table_add_row(&workload->times, row);
		row.state = THREAD_RUNNABLE;
		table_add_row(&workload->times, row);
	}
}

static int compare_pid(const void *pid, const void *process)
{
	return *(const int *)pid - ((const struct task *)process)->thread.pid;
}

void proc_scan_times(struct workload_time *workload, const struct proc_scan *before,
		     const struct proc_scan *after, const struct machine *machine,
		     double interval_ns)
{
	double *seen_ns = must_calloc(after->nr_processes, sizeof(*seen_ns));
	struct thread_row unseen = { .cpu = ANY_CPU, .state = THREAD_RUNNING, .other = NO_ACTOR };

	for (size_t i = 0; i < after->nr_members; i++) {
		const struct scanned_thread *member = &after->members[i];
		double ns = add_member(workload, member, before, machine, interval_ns);
		const struct task *process = NULL;

		if (after->nr_processes)
			process = bsearch(&member->task.thread.pid, after->processes,
					  after->nr_processes, sizeof(*process), compare_pid);
		if (process)
			seen_ns[process - after->processes] += ns;
	}

	add_departed(workload, before, after, interval_ns);
	cpuset_or(&workload->times.allowed, &before->allowed);
	cpuset_or(&workload->times.allowed, &after->allowed);
	unseen.ns.max = fmin(unseen_ns(before, after, seen_ns),
			     interval_ns * cpuset_count(&workload->times.allowed));
	if (unseen.ns.max) {
		unseen.who = table_add_actor(&workload->times, &(struct actor){ ACTOR_OTHER });
		table_add_row(&workload->times, unseen);
	}
	free(seen_ns);
}
