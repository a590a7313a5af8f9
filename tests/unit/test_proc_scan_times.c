// SPDX-License-Identifier: GPL-2.0-only
/* What two looks at a composed /proc tell of a thread on a tickless CPU. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fixture.h"
#include "probe/live/proc_scan_times.h"

#define CPU 2
#define TID 100

/* What the kernel shows of a thread that is runnable and never sleeps. */
struct books {
	int ran_ms, waited_ms;
	int arrivals, departures;
};

static const char *folder;
static const struct books *after_first_file;
static int opened;

static void write_books(const struct books *books)
{
	char text[128];

	snprintf(text, sizeof(text), "%d000000 %d000000 %d\n", books->ran_ms, books->waited_ms,
		 books->arrivals);
	fixture_write(folder, "proc/100/task/100/schedstat", text);
	snprintf(text, sizeof(text),
		 "voluntary_ctxt_switches:\t0\nnonvoluntary_ctxt_switches:\t%d\n",
		 books->departures);
	fixture_write(folder, "proc/100/task/100/status", text);
}

/* Takes the place of the C library's, so that the thread can switch while it is being read. */
int openat(int directory, const char *path, int flags, ...)
{
	if (after_first_file && ++opened == 2)
		write_books(after_first_file);
	return (int)syscall(SYS_openat, directory, path, flags, 0);
}

static struct scanned_thread look_while(struct books books, const struct books *change)
{
	struct scanned_thread member = {
		.task = { .thread = { .pid = TID, .tid = TID }, .runnable = true, .cpu = CPU },
		.cgroup = "/",
		.only_cpu = CPU,
	};
	struct root *root = root_open(folder);

	write_books(&books);
	opened = 0;
	after_first_file = change;
	task_read_schedule(&member.schedule, root, &member.task.thread);
	after_first_file = NULL;
	root_close(root);
	return member;
}

static struct scanned_thread look(struct books books)
{
	return look_while(books, NULL);
}

static struct sums between(struct scanned_thread was, struct scanned_thread is, double seconds)
{
	struct proc_scan before = { .members = &was, .nr_members = 1 };
	struct proc_scan after = { .members = &is, .nr_members = 1 };
	struct workload_time *workload = calloc(1, sizeof(*workload));
	struct machine machine;
	struct sums sums = {};

	assert_non_null(workload);
	fixture_machine(&machine, 4, 2);
	cpuset_add(&machine.isolated, CPU);
	is.time_ns = (uint64_t)(seconds * NSEC_PER_SEC);
	proc_scan_times(workload, &before, &after, &machine, seconds * NSEC_PER_SEC);
	for_each_thread_row(row, &workload->times)
		sums_add_row(&sums, row, &(struct actor){ ACTOR_OTHER });
	workload_free(workload);
	machine_free(&machine);
	return sums;
}

static void assert_exactly(struct sums sums, double ran, double waited)
{
	assert_seconds(sums.ns[FIGURE_RAN].min, ran);
	assert_seconds(sums.ns[FIGURE_RAN].max, ran);
	assert_seconds(sums.ns[FIGURE_WAITED].min, waited);
	assert_seconds(sums.ns[FIGURE_WAITED].max, waited);
}

static void assert_bounds_hold(struct sums sums, double ran, double waited)
{
	assert_true(sums.ns[FIGURE_RAN].min <= ran * NSEC_PER_SEC);
	assert_true(sums.ns[FIGURE_RAN].max >= ran * NSEC_PER_SEC);
	assert_true(sums.ns[FIGURE_WAITED].min <= waited * NSEC_PER_SEC);
	assert_true(sums.ns[FIGURE_WAITED].max >= waited * NSEC_PER_SEC);
}

static void a_poller_ran_for_as_long_as_it_did_not_wait(void **state)
{
	struct books was = { 1000, 100, 11, 10 }, is = { 4000, 600, 14, 13 };

	assert_exactly(between(look(was), look(is), 4), 3.5, 0.5);
}

static void one_that_kept_its_cpu_ran_throughout_though_an_arrival_was_missed(void **state)
{
	struct books was = { 1000, 100, 10, 10 }, is = { 4500, 100, 10, 10 };

	assert_exactly(between(look(was), look(is), 4), 4, 0);
}

static void one_that_is_starved_has_the_same_counts_and_no_more_time(void **state)
{
	struct books books = { 1000, 100, 10, 10 };

	assert_bounds_hold(between(look(books), look(books), 4), 0, 4);
	assert_bounds_hold(between(look(books), look(books), 0.5), 0, 0.5);
}

static void one_that_arrived_late_did_not_run_throughout(void **state)
{
	struct books was = { 1000, 100, 10, 10 }, counted = { 4500, 600, 11, 10 };
	/* The kernel misses the wait along with the arrival. */
	struct books missed = { 2000, 100, 10, 10 };

	assert_bounds_hold(between(look(was), look(counted), 4), 3.5, 0.5);
	assert_bounds_hold(between(look(was), look(missed), 4), 1, 3);
}

static void one_that_leaves_and_returns_while_it_is_read_is_on_its_cpu(void **state)
{
	struct books was = { 1000, 100, 11, 10 }, is = { 4500, 100, 11, 10 };
	struct books back = { 5000, 100, 12, 11 };

	assert_exactly(between(look(was), look_while(is, &back), 4), 4, 0);
}

/* Leaving brings its time up to date, which must not pass for time that it ran afterwards. */
static void one_that_leaves_for_good_while_it_is_read_is_starved(void **state)
{
	struct books was = { 1000, 100, 11, 10 }, gone = { 1900, 100, 11, 11 };

	assert_bounds_hold(between(look_while(was, &gone), look(gone), 1), 0, 1);
}

static int make_folder(void **state)
{
	int failed = fixture_make_folder(state);

	folder = *state;
	return failed;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_poller_ran_for_as_long_as_it_did_not_wait),
		cmocka_unit_test(one_that_kept_its_cpu_ran_throughout_though_an_arrival_was_missed),
		cmocka_unit_test(one_that_is_starved_has_the_same_counts_and_no_more_time),
		cmocka_unit_test(one_that_arrived_late_did_not_run_throughout),
		cmocka_unit_test(one_that_leaves_and_returns_while_it_is_read_is_on_its_cpu),
		cmocka_unit_test(one_that_leaves_for_good_while_it_is_read_is_starved),
	};

	return cmocka_run_group_tests(tests, make_folder, fixture_remove_folder);
}
