// SPDX-License-Identifier: GPL-2.0-only
/* A crowd of threads through a compact file: whole, and at each level of thinning. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "fixture.h"
#include "lib/text.h"
#include "model/thread_group.h"
#include "record/recording.h"
#include "record/thinning.h"
#include "record/writer.h"

#define NR_CPUS	   16
#define NR_THREADS 600
#define VICTIM	   7
#define HOG	   8

static void add_time(struct thread_table *table, struct thread_row row, double ns)
{
	row.ns = span_exactly(round(ns));
	row.longest_ns = row_is_waiting(&row) ? round(ns * drand48()) : 0;
	table_add_row(table, row);
}

/* All roam, and meet others at random, but for a victim that waits behind a hog on CPU 2. */
static struct sample *crowd(void)
{
	struct thread_table *table;
	struct machine machine;
	struct sample *sample;

	fixture_machine(&machine, NR_CPUS, 2);
	sample = fixture_sample(&machine, NSEC_PER_SEC, true);
	sample->workload = calloc(1, sizeof(*sample->workload));
	table = &sample->workload->times;
	machine_free(&machine);

	for (int who = 0; who < NR_THREADS; who++) {
		struct actor actor = { ACTOR_THREAD, { 1 + who / 10, 1000 + who }, .born = 5 };

		text_add(actor.thread.comm, "", "thread-%d", who);
		text_add(actor.cgroup, "", "/group-%d", who / 10);
		table_add_actor(table, &actor);
		for (int i = 0; who != VICTIM && i < 20; i++)
			add_time(table,
				 (struct thread_row){ who, i % 2 ? THREAD_RUNNING : THREAD_RUNNABLE,
						      (int)(random() % NR_THREADS),
						      (int)(random() % NR_CPUS) },
				 1e7 * pow(drand48(), 4));
	}
	add_time(table, (struct thread_row){ VICTIM, THREAD_RUNNABLE, HOG, 2 }, 3e8);
	add_time(table, (struct thread_row){ VICTIM, THREAD_RUNNING, NO_ACTOR, 2 }, 5e8);
	table_merge(table);
	return sample;
}

/* Returns the file's size. */
static off_t through_a_file(struct sample **sample, const char *folder)
{
	const struct recording_header header = { .interval_ns = 1, .compact = true };
	struct recording *recording;
	struct recorder *recorder;
	char path[PATH_MAX];
	struct stat status;

	snprintf(path, sizeof(path), "%s/crowd", folder);
	recorder = recorder_open(path, true, &header);
	assert_true(recorder_add(recorder, *sample) && recorder_publish(recorder));
	assert_true(recorder_close(recorder));
	sample_free(*sample);
	recording = recording_open(path, false);
	*sample = recording_next(recording);
	assert_true(recording_close(recording));
	assert_int_equal(stat(path, &status), 0);
	return status.st_size;
}

static void a_table_comes_back_as_it_was(void **state)
{
	struct sample *sample = crowd(), *read = sample_copy(sample);
	const struct thread_table *a = &sample->workload->times, *b;

	through_a_file(&read, *state);
	b = &read->workload->times;
	assert_int_equal(a->nr_actors, b->nr_actors);
	assert_int_equal(a->nr_rows, b->nr_rows);
	assert_memory_equal(a->rows, b->rows, a->nr_rows * sizeof(*a->rows));
	for (size_t i = 0; i < a->nr_actors; i++) {
		assert_memory_equal(&a->actors[i].thread, &b->actors[i].thread,
				    sizeof(struct thread));
		assert_string_equal(a->actors[i].cgroup, b->actors[i].cgroup);
	}
	sample_free(sample);
	sample_free(read);
}

static struct thread_groups threads_of(const struct sample *sample)
{
	return group_threads(&sample->workload->times,
			     (struct group_query){ GROUP_BY_THREAD, GROUP_BY_THREAD,
						   &sample->machine.present, 1e7 });
}

static void assert_bounds_hold(const struct thread_groups *truth, const struct sample *thinner)
{
	static const enum figure figures[] = { FIGURE_RAN, FIGURE_WAITED, FIGURE_SHARED };
	struct thread_groups threads = threads_of(thinner);
	const struct thread_group *victim;

	for (size_t i = 0; i < threads.count; i++) {
		const struct span *ns = threads.list[i].sums.ns;
		const struct span *real =
			groups_find(truth, GROUP_BY_THREAD, threads.list[i].actor)->sums.ns;

		for_each_entry(figure, figures) {
			assert_in_range(real[*figure].min, ns[*figure].min, ns[*figure].max);
			assert_true(ns[*figure].max - ns[*figure].min <=
				    0.01 * ns[*figure].max + 20);
		}
		assert_in_range(ns[FIGURE_LONGEST_WAIT].max - real[FIGURE_LONGEST_WAIT].max, 0,
				ROUNDED_NS);
	}
	victim = groups_find(&threads, GROUP_BY_THREAD, truth->list[VICTIM].actor);
	assert_int_equal(victim->behind.list->actor->thread.tid, 1000 + HOG);
	assert_int_equal(*victim->cpus, 2);
	thread_groups_free(&threads);
}

static void each_level_is_smaller_and_keeps_the_truth_and_the_culprit(void **state)
{
	struct sample *sample = crowd();
	struct thread_groups truth = threads_of(sample);
	off_t last_size = INT_MAX;

	for (int level = 1; level < 14; level += 2) {
		struct sample *thinner = thinning_apply(&(struct thinning){ .level = level },
							sample);
		off_t size = through_a_file(&thinner, *state);

		assert_true(size < last_size);
		last_size = size;
		assert_bounds_hold(&truth, thinner);
		sample_free(thinner);
	}
	thread_groups_free(&truth);
	sample_free(sample);
}

/* Here each level takes a fifth off, from ten times the budget. */
static void the_default_size_holds_a_day_and_a_burst_stays_whole(void **state)
{
	struct thinning thinning = thinning_new(256 << 20, 15 * NSEC_PER_SEC);
	double total = 0;

	for (int i = 0; i < 5760; i++) {
		double size = 4e5 * pow(0.8, thinning.level);

		assert_true(i > 5 || !thinning.level);
		thinning_note_size(&thinning, (size_t)size);
		total += size;
	}
	assert_in_range(total, 200 << 20, 240 << 20);
	for (int i = 0; i < 100; i++)
		thinning_note_size(&thinning, 1000);
	assert_int_equal(thinning.level, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_table_comes_back_as_it_was, fixture_make_folder,
						fixture_remove_folder),
		cmocka_unit_test_setup_teardown(
			each_level_is_smaller_and_keeps_the_truth_and_the_culprit,
			fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test(the_default_size_holds_a_day_and_a_burst_stays_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
