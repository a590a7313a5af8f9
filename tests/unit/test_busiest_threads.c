// SPDX-License-Identifier: GPL-2.0-only
/* The search for each CPU's busiest thread, in a composed /proc of 50,000 threads. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fixture.h"
#include "lib/clock.h"
#include "probe/live/busiest_threads.h"

#define NR_CPUS	   4
#define PROCESSES  50
#define EACH	   1000
#define BUSY_CPU   2
#define BUSY_PID   (PROCESSES * EACH)
#define BUSY_TID   (BUSY_PID + EACH)
#define WHOLE_WALK (howmany(PROCESSES * EACH + 1, THREADS_PER_SAMPLE))
#define LONG_AFTER (1000 * NSEC_PER_SEC) /* so that no search is held back for its cost */

static int opened;

/* Makes the test one of the composed processes. */
static void set_own_pid(const char *folder, int pid)
{
	char path[PATH_MAX], target[16];

	snprintf(path, sizeof(path), "%s/proc/self", folder);
	snprintf(target, sizeof(target), "%d", pid);
	unlink(path);
	assert_int_equal(symlink(target, path), 0);
}

/* Takes the place of the C library's, to count what a search costs. */
int openat(int directory, const char *path, int flags, ...)
{
	opened++;
	return (int)syscall(SYS_openat, directory, path, flags, 0);
}

static void write_stat(const char *folder, const char *path, const char *name, char state,
		       uint64_t ticks)
{
	char text[256];

	snprintf(
		text, sizeof(text),
		"1 (%s) %c 4 5 6 7 8 9 10 11 12 13 %ju 0 16 17 18 19 20 21 22 23 24 25 26 27 28 29 "
		"30 31 32 33 34 35 36 37 38 %d 40\n",
		name, state, (uintmax_t)ticks, BUSY_CPU);
	fixture_write(folder, path, text);
}

static void write_busy(const char *folder, char state, uint64_t ticks)
{
	char path[64];

	snprintf(path, sizeof(path), "proc/%d/task/%d/stat", BUSY_PID, BUSY_TID);
	write_stat(folder, path, "a) R (b", state, ticks);
}

/* The sleepers are all links to one, which is far quicker to make. */
static int make_proc(void **state)
{
	char path[256];

	if (fixture_make_folder(state))
		return 1;
	write_stat(*state, "sleeper/stat", "sleeper", 'S', 1000000);
	for (int pid = EACH; pid <= PROCESSES * EACH; pid += EACH) {
		snprintf(path, sizeof(path), "proc/%d/task/.made", pid);
		fixture_write(*state, path, "");
		for (int tid = pid; tid < pid + EACH; tid++) {
			snprintf(path, sizeof(path), "%s/proc/%d/task/%d", (char *)*state, pid,
				 tid);
			if (symlink("/sleeper", path))
				return 1;
		}
	}
	return 0;
}

struct search {
	const char *folder;
	struct root *root;
	struct machine machine;
	struct busiest_threads *threads;
	uint64_t ns;
	struct thread found;
};

static void begin(struct search *search, const char *folder)
{
	set_own_pid(folder, 1);
	*search = (struct search){ folder, root_open(folder), .threads = busiest_threads_new(),
				   .ns = clock_now() };
	fixture_machine(&search->machine, NR_CPUS, 2);
}

static void end(struct search *search)
{
	busiest_threads_free(search->threads);
	machine_free(&search->machine);
	root_close(search->root);
}

/* One thread has always had all of BUSY_CPU, or with a @state of 0 none. Returns the files read. */
static int take_sample(struct search *search, uint64_t later_ns, char state)
{
	uint64_t ticks = (search->ns += later_ns) / (NSEC_PER_SEC / USER_HZ);
	struct sample *sample = fixture_sample(&search->machine, search->ns, false);

	write_busy(search->folder, state ?: 'S', state ? ticks : 0);
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		sample->cpus[cpu].idle_ticks = cpu == BUSY_CPU && state ? 0 : ticks;
	opened = 0;
	busiest_threads_sample(search->threads, sample, search->root);
	search->found = sample->cpus[BUSY_CPU].thread;
	sample_free(sample);
	return opened;
}

static void find_within(struct search *search, int samples, char state)
{
	while (samples-- && !search->found.tid)
		assert_in_range(take_sample(search, LONG_AFTER, state), 1,
				THREADS_PER_SAMPLE + PROCESSES);
	assert_int_equal(search->found.pid, BUSY_PID);
	assert_int_equal(search->found.tid, BUSY_TID);
	assert_string_equal(search->found.comm, "a) R (b");
}

static void a_running_thread_is_found_in_one_walk_and_then_costs_one_file(void **state)
{
	struct search search;

	begin(&search, *state);
	find_within(&search, WHOLE_WALK, 'R');
	for (int i = 0; i < 3; i++) {
		assert_int_equal(take_sample(&search, LONG_AFTER, 'R'), 1);
		assert_int_equal(search.found.tid, BUSY_TID);
	}
	end(&search);
}

static void one_that_is_never_seen_running_is_found_by_its_time_in_two(void **state)
{
	struct search search;

	begin(&search, *state);
	find_within(&search, 2 * WHOLE_WALK, 'S');
	end(&search);
}

static void the_searcher_is_not_named_for_running_while_it_looks(void **state)
{
	struct search search;

	begin(&search, *state);
	set_own_pid(*state, BUSY_PID);
	for (int i = 0; i < WHOLE_WALK; i++) {
		take_sample(&search, LONG_AFTER, 'R');
		assert_int_equal(search.found.tid, 0);
	}
	find_within(&search, WHOLE_WALK, 'R');
	end(&search);
}

static void an_idle_machine_is_not_searched(void **state)
{
	struct search search;

	begin(&search, *state);
	take_sample(&search, LONG_AFTER, 0);
	assert_int_equal(take_sample(&search, LONG_AFTER, 0), 0);
	assert_int_equal(search.found.tid, 0);
	end(&search);
}

static void searching_takes_a_small_share_of_the_time_however_short_the_interval(void **state)
{
	struct search search;
	uint64_t cost;

	begin(&search, *state);
	take_sample(&search, LONG_AFTER, 'S');
	cost = clock_read(CLOCK_THREAD_CPUTIME_ID);
	assert_true(take_sample(&search, LONG_AFTER, 'S') >= THREADS_PER_SAMPLE);
	cost = clock_read(CLOCK_THREAD_CPUTIME_ID) - cost;

	search.ns = clock_now();
	assert_in_range(take_sample(&search, 20 * cost, 'S'), 0, NR_CPUS);
	end(&search);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_running_thread_is_found_in_one_walk_and_then_costs_one_file),
		cmocka_unit_test(one_that_is_never_seen_running_is_found_by_its_time_in_two),
		cmocka_unit_test(the_searcher_is_not_named_for_running_while_it_looks),
		cmocka_unit_test(an_idle_machine_is_not_searched),
		cmocka_unit_test(
			searching_takes_a_small_share_of_the_time_however_short_the_interval),
	};

	return cmocka_run_group_tests(tests, make_proc, fixture_remove_folder);
}
