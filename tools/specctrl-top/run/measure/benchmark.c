// SPDX-License-Identifier: GPL-2.0-only
#include "run/measure/benchmark.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "probe/live/task.h"
#include "run/affinity.h"
#include "run/measure/printed.h"

struct run {
	const char *name;
	char *const *argv;
	int cpu; /* or ANY_CPU of ours */
	bool prints;
	const regex_t *pattern;

	/* These are its results. */
	uint64_t start_ns, end_ns;
	double number;
	enum answer ssbd;
};

bool benchmark_wait(struct sampling_loop *sampling, uint64_t ns)
{
	enum wake wake;

	sampling->due_ns = clock_now() + ns;
	do
		wake = sampling_wait(sampling, -1);
	while (wake == WAKE_SIGNAL && sampling->signal == SIGCHLD);
	return wake == WAKE_DUE;
}

bool benchmark_loop(struct sampling_loop *sampling, enum loop_kind kind, int cpu, uint64_t ns,
		    struct round *round)
{
	struct loop *loop = loop_start(kind, cpu);
	bool whole = benchmark_wait(sampling, ns);
	struct loop_result result;

	loop_stop(loop, &result);
	if (isnan(result.rate))
		affinity_refuse(cpu);
	round->value = result.rate;
	round->ssbd = result.ssbd;
	return whole;
}

/* Returns the child's status. A signal that asked us to stop is left in @sampling, or else 0. */
static int await(struct sampling_loop *sampling, const struct child *child, struct run *run)
{
	struct thread thread = { child->pid, child->pid };
	int status = -1, stop = 0;

	while (status < 0) {
		sampling->due_ns = clock_now() + sampling->interval_ns;
		if (sampling_wait(sampling, -1) != WAKE_SIGNAL)
			continue;
		run->end_ns = clock_now();
		if (sampling->signal != SIGCHLD)
			stop = sampling->signal;
		/* Until it is reaped, it still shows whether it ended with SSBD. */
		if (task_read_status(&thread, sampling->root, NULL))
			run->ssbd = answer(thread.ssbd);
		status = sampling_tend_child(sampling, child);
	}
	sampling->signal = stop;
	return status;
}

static bool run_command(struct sampling_loop *sampling, struct run *run)
{
	/* A pipe would wake us while it runs. */
	int out = run->prints ? memfd_create("output", MFD_CLOEXEC) :
				open("/dev/null", O_WRONLY | O_CLOEXEC);
	struct child child;
	int status;

	if (out < 0)
		fail(EX_OSERR, "cannot keep the output of %s: %m", run->name);
	child_fork(&child, run->argv, out);
	if (run->cpu != ANY_CPU)
		affinity_pin(child.pid, run->cpu);
	child_release(&child);
	run->start_ns = clock_now();

	status = await(sampling, &child, run);
	if (status && !sampling->signal)
		fail(status, "%s ended with status %d", run->name, status);
	if (run->prints && !sampling->signal)
		run->number = printed_number(out, run->pattern, run->name);
	else
		close(out);
	return !sampling->signal;
}

bool benchmark_command(struct sampling_loop *sampling, int cpu, char *const argv[],
		       const regex_t *pattern, struct round *round)
{
	struct run run = { argv[0], argv, cpu, pattern, pattern };

	if (!run_command(sampling, &run))
		return false;
	round->value = pattern ? run.number : (double)(run.end_ns - run.start_ns) / NSEC_PER_SEC;
	round->ssbd = run.ssbd;
	return true;
}

/*
 * A command spends most of its time on starting, which varies, and reads its total late. So the
 * time between two totals is that between the commands' ends.
 */
bool benchmark_counter(struct sampling_loop *sampling, char *counter, const regex_t *pattern,
		       uint64_t ns, struct round *round)
{
	char *argv[] = { "/bin/sh", "-c", counter, NULL };
	struct run first = { "the counter", argv, ANY_CPU, true, pattern }, last = first;

	if (!run_command(sampling, &first) || !benchmark_wait(sampling, ns) ||
	    !run_command(sampling, &last))
		return false;
	if (last.number < first.number)
		fail(EX_OSERR,
		     "the counter fell from %.15g to %.15g; it must print a running total, and not "
		     "a rate",
		     first.number, last.number);
	round->rise = last.number - first.number;
	round->value = round->rise * NSEC_PER_SEC / (double)(last.end_ns - first.end_ns);
	return true;
}
