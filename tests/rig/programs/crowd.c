// SPDX-License-Identifier: GPL-2.0-only
/*
 * crowd threads|forks COUNT: more threads than a tracer can name. It starts that many threads,
 * which all live until the last has run, or that many processes, one after another. It ends by
 * printing the CPU time that the scheduler has charged to them all, and how long they took.
 */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "number.h"

#define STACK_SIZE 16384

static pthread_barrier_t all_have_run;

static void *live(void *unused)
{
	pthread_barrier_wait(&all_have_run);
	return unused;
}

static void start_threads(long count)
{
	pthread_t *threads = calloc(count, sizeof(*threads));
	char *stacks = calloc(count, STACK_SIZE);
	pthread_attr_t attributes;

	if (!threads || !stacks)
		err(EX_OSERR, "calloc");
	pthread_barrier_init(&all_have_run, NULL, count);
	pthread_attr_init(&attributes);
	for (long i = 0; i < count; i++) {
		pthread_attr_setstack(&attributes, stacks + i * STACK_SIZE, STACK_SIZE);
		if (pthread_create(&threads[i], &attributes, live, NULL))
			errx(EX_OSERR, "cannot start thread %ld", i);
	}
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	free(stacks);
	free(threads);
}

static void start_processes(long count)
{
	while (count--) {
		/* It copies no page tables, and so is several times as quick as fork(). */
		pid_t child = vfork(); /* NOLINT: the child only exits */

		if (!child)
			_exit(0);
		if (child < 0 || wait(NULL) < 0)
			err(EX_OSERR, "fork");
	}
}

static double used_seconds(int who)
{
	struct rusage usage;

	getrusage(who, &usage);
	return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
	       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static double now_seconds(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
	double start = now_seconds();
	long count;

	if (argc != 3 || (strcmp(argv[1], "threads") != 0 && strcmp(argv[1], "forks") != 0))
		errx(EX_USAGE, "usage: crowd threads|forks COUNT");
	count = whole_argument("COUNT", argv[2], 1, 1000000);
	if (!strcmp(argv[1], "threads"))
		start_threads(count);
	else
		start_processes(count);
	printf("{\"used\":%.6f,\"seconds\":%.6f}\n",
	       used_seconds(RUSAGE_SELF) + used_seconds(RUSAGE_CHILDREN), now_seconds() - start);
	return 0;
}
