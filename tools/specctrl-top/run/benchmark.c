// SPDX-License-Identifier: GPL-2.0-only
#include "run/benchmark.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "run/affinity.h"
#include "run/child.h"

#define CALLS_PER_LAP 4096

struct loop {
	struct cpuset cpus;
	atomic_bool stop;
	double rate;
};

static unsigned int add(unsigned int x)
{
	return x + 3;
}

static unsigned int rotate(unsigned int x)
{
	return x << 5 | x >> 27;
}

/* IBRS restricts indirect branch prediction, so the loop makes predictable indirect calls. */
static void *run_loop(void *argument)
{
	static unsigned int (*volatile steps[])(unsigned int) = { add, rotate, rotate, add };
	struct loop *loop = argument;
	uint64_t laps = 0, start;
	unsigned int x = 1;

	if (!affinity_set(0, &loop->cpus))
		return NULL;
	start = clock_now();
	do {
		for (int i = 0; i < CALLS_PER_LAP; i++)
			x = steps[i % ARRAY_SIZE(steps)](x);
		laps++;
	} while (!atomic_load_explicit(&loop->stop, memory_order_relaxed));
	loop->rate = (double)laps * CALLS_PER_LAP * NSEC_PER_USEC / (double)(clock_now() - start);
	return NULL;
}

double benchmark_loop(struct sampling_loop *sampling, int cpu, uint64_t ns)
{
	struct loop loop = { .rate = NAN };
	pthread_t thread;
	enum wake wake;

	cpuset_add(&loop.cpus, cpu);
	errno = pthread_create(&thread, NULL, run_loop, &loop);
	if (errno)
		fail(EX_OSERR, "cannot start the loop: %m");

	sampling->due_ns = clock_now() + ns;
	do
		wake = sampling_wait(sampling, -1);
	while (wake == WAKE_SIGNAL && sampling->signal == SIGCHLD);
	atomic_store(&loop.stop, true);
	pthread_join(thread, NULL);

	if (isnan(loop.rate))
		fail(EX_OSERR, "cannot run on CPU %d: it is offline, or outside our cpuset", cpu);
	return wake == WAKE_DUE ? loop.rate : NAN;
}

/* The first number in the pattern's first group, or in all that it matched if it has none. */
static double number_in(char *line, const regex_t *pattern)
{
	regmatch_t matches[2], *match = &matches[pattern->re_nsub > 0];
	double number;
	char *end;

	if (regexec(pattern, line, ARRAY_SIZE(matches), matches, 0) || match->rm_so < 0)
		return NAN;
	line[match->rm_eo] = '\0';
	for (line += match->rm_so; *line; line++) {
		if (!isdigit((unsigned char)line[*line == '-' || *line == '.']))
			continue;
		number = strtod(line, &end);
		if (*end == ',' && isdigit((unsigned char)end[1]))
			fail(EX_OSERR,
			     "--metric: the comma in '%s' could mean two things; run the command "
			     "with LC_ALL=C",
			     line);
		return isfinite(number) ? number : NAN;
	}
	return NAN;
}

static double last_number(int fd, const regex_t *pattern, const char *name)
{
	FILE *output = must(fdopen(fd, "r"));
	double last = NAN;
	char *line = NULL;
	size_t size = 0;

	rewind(output);
	while (getline(&line, &size, output) > 0) {
		double number;

		line[strcspn(line, "\r\n")] = '\0';
		number = number_in(line, pattern);
		if (!isnan(number))
			last = number;
	}
	free(line);
	fclose(output);
	if (isnan(last))
		fail(EX_OSERR, "no line of %s's standard output has a number that --metric matches",
		     name);
	return last;
}

double benchmark_command(struct sampling_loop *sampling, int cpu, char *const argv[],
			 const regex_t *pattern)
{
	/* A pipe would wake us while it runs. */
	int out = pattern ? memfd_create("output", MFD_CLOEXEC) :
			    open("/dev/null", O_WRONLY | O_CLOEXEC);
	int status = -1, stop = 0;
	struct cpuset cpus = {};
	struct child child;
	uint64_t start;
	double seconds;

	if (out < 0)
		fail(EX_OSERR, "cannot keep the output of %s: %m", argv[0]);
	cpuset_add(&cpus, cpu);
	child_fork(&child, argv, out);
	if (!affinity_set(child.pid, &cpus))
		fail(EX_OSERR, "cannot run on CPU %d: it is offline, or outside our cpuset", cpu);
	child_release(&child);
	start = clock_now();

	while (status < 0) {
		sampling->due_ns = clock_now() + sampling->interval_ns;
		if (sampling_wait(sampling, -1) != WAKE_SIGNAL)
			continue;
		if (sampling->signal != SIGCHLD)
			stop = sampling->signal;
		status = sampling_tend_child(sampling, &child);
	}
	seconds = (double)(clock_now() - start) / NSEC_PER_SEC;

	if (status && !stop)
		fail(status, "%s ended with status %d", argv[0], status);
	if (pattern && !stop)
		return last_number(out, pattern, argv[0]);
	close(out);
	sampling->signal = stop;
	return stop ? NAN : seconds;
}
