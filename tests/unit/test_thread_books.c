// SPDX-License-Identifier: GPL-2.0-only
/*
 * Seeded random histories of one core, stepped a microsecond at a time. A brute-force count of the
 * steps is the truth, and what the reader makes of the thread tracer's books must equal it.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* The host may stop a thread of ours inside the lock, as a kernel's CPU is not stopped. */
#define CORE_LOCK_SPINS UINT64_MAX

#include "fixture.h"
#include "probe/live/thread_reader.h"

#define STEP_NS 1000

/* What a sibling may be doing: these, then each thread by its TID. */
enum {
	IN_C1,
	IN_C6,
	IN_IRQ,
	BUSY_OR_OTHER
};

static struct thread_slot slots[2];
static struct thread_books books[4];
static struct thread_wait waits[NR_WAITS];
static struct thread_reader reader;
static __u64 cut, now;
static unsigned int seed;
static int renamed; /* a thread that the kernel now says is of the workload */
static bool throttled;

static int roll(int sides)
{
	return rand_r(&seed) % sides;
}

/* Even TIDs are the workload. */
static struct thread_name name_of(int tid)
{
	struct thread_name name = { thread_key(tid, tid), tid, tid };

	name.key |= tid % 2 && tid != renamed ? 0 : KEY_SELECTED;
	snprintf(name.comm.text, sizeof(name.comm), "thread-%d", tid);
	return name;
}

static void describe(struct thread_reader *unused, uint64_t task, struct thread_answer *answer)
{
	*answer = (struct thread_answer){ name_of((int)task), .waiting = 1,
					  .throttled = throttled };
}

static void change(int cpu, uint32_t thread, uint64_t time)
{
	struct stretch stretch;
	uint64_t after;

	WRITE_ONCE(slots[cpu].seq, slots[cpu].seq + 1);
	after = slot_change(&slots[cpu], &slots[!cpu], cpu, thread, time, &cut, &stretch);
	books_add_stretch(&books[2 * cpu + CUT_BOOKS(after)], &stretch);
	__atomic_store_n(&slots[cpu].seq, slots[cpu].seq + 1, __ATOMIC_RELEASE);
}

static void switch_to(int cpu, int tid)
{
	struct thread_books *own = &books[2 * cpu + CUT_BOOKS(cut)];
	struct thread_name name = name_of(tid);
	struct named_thread *entry = books_find(own, name.key & ~KEY_SELECTED);

	if (entry)
		entry->name = name;
	own->used = 1;
	slots[cpu].task = tid;
	slots[cpu].mode = 0;
	change(cpu, name.key | (entry ? 0 : KEY_UNNAMED), now);
}

static void go_idle(int cpu, int state)
{
	slots[cpu].mode = KEY(KEY_IDLE, state);
	change(cpu, KEY(KEY_THREAD, 0), now);
}

/* The cut takes the lowest bit of the time for its own use, so an interval may be 1 ns off. */
static void assert_ns(double ns, double expected, int cuts)
{
	if (fabs(ns - expected) > cuts)
		fail_msg("%.0f ns is not %.0f", ns, expected);
}

static void sample(struct thread_table *sum)
{
	struct thread_table times = {};

	thread_reader_cut(&reader, now, &times);
	times_add(sum, &times);
	times_free(&times);
}

static int start(void **state)
{
	struct thread_table nothing = {};

	memset(slots, 0, sizeof(slots));
	memset(books, 0, sizeof(books));
	memset(waits, 0, sizeof(waits));
	reader = (struct thread_reader){ &cut, slots, books, waits, 2, describe };
	reader.keys.cgroups.root = root_open(NULL);
	now = 1000 * NSEC_PER_SEC;
	cut = 0;
	renamed = 0;
	throttled = false;
	sample(&nothing);
	for (int cpu = 0; cpu < 2; cpu++) {
		slots[cpu].watched = 1;
		slots[cpu].sibling = !cpu;
		go_idle(cpu, C1);
	}
	return 0;
}

static int stop(void **state)
{
	root_close(reader.keys.cgroups.root);
	keys_free(&reader.keys);
	return 0;
}

static int code_of(const struct actor *actor)
{
	if (actor->kind == ACTOR_IDLE)
		return actor->state == C1 ? IN_C1 : IN_C6;
	return actor->kind == ACTOR_IRQ ? IN_IRQ : BUSY_OR_OTHER + actor->thread.tid;
}

/* -1 is any. */
static double sum_of(const struct thread_table *times, int tid, int cpu, enum figure measure,
		     int code)
{
	double ns = 0;

	for_each_thread_row(row, times)
		if ((tid < 0 || times->actors[row->thread].thread.tid == tid) &&
		    (cpu < 0 || row->cpu == cpu) && row->figure == measure &&
		    (code < 0 || code_of(&times->actors[row->actor]) == code))
			ns += row->ns.max;
	return ns;
}

#define FEW 6

struct truth {
	int tid[2], idle[2];
	double beside[FEW + 1][2][BUSY_OR_OTHER + FEW + 1], interrupted[FEW + 1][2];
	double all_ran[2], all_beside_c1[2], all_interrupted[2];
};

static void perhaps_change(struct truth *truth, int cpu, int nr_threads, int patience)
{
	int tid = 1 + roll(nr_threads);

	if (roll(patience))
		return;
	if (slots[cpu].hardirq || !roll(4)) {
		slots[cpu].hardirq = slots[cpu].hardirq ? 0 : KEY(KEY_VECTOR, 0xec);
		change(cpu, slots[cpu].now.doing.thread, now);
	} else if (!roll(4) || tid == truth->tid[!cpu]) {
		truth->tid[cpu] = 0;
		truth->idle[cpu] = roll(2) ? IN_C1 : IN_C6;
		go_idle(cpu, truth->idle[cpu] == IN_C1 ? C1 : C6);
	} else {
		truth->tid[cpu] = tid;
		switch_to(cpu, tid);
	}
}

static void count_step(struct truth *truth, int cpu)
{
	int tid = truth->tid[cpu], sibling = truth->tid[!cpu];
	int code = slots[!cpu].hardirq ? IN_IRQ :
		   sibling	       ? BUSY_OR_OTHER + sibling :
					 truth->idle[!cpu];

	if (!tid || tid % 2)
		return;
	truth->all_ran[cpu] += STEP_NS;
	truth->all_beside_c1[cpu] += code == IN_C1 ? STEP_NS : 0;
	truth->all_interrupted[cpu] += slots[cpu].hardirq ? STEP_NS : 0;
	if (tid > FEW || sibling > FEW)
		return;
	truth->beside[tid][cpu][code] += STEP_NS;
	truth->interrupted[tid][cpu] += slots[cpu].hardirq ? STEP_NS : 0;
}

/* Returns how many samples it took. */
static int live_history(struct truth *truth, struct thread_table *times, int nr_threads, int steps,
			const int patience[2])
{
	int cuts = 1;

	for (int step = 0; step < steps; step++) {
		for (int cpu = 0; cpu < 2; cpu++)
			perhaps_change(truth, cpu, nr_threads, patience[cpu]);
		if (!roll(steps / 3)) {
			sample(times);
			cuts++;
		}
		count_step(truth, 0);
		count_step(truth, 1);
		now += STEP_NS;
	}
	sample(times);
	return cuts;
}

static void test_every_pair_equals_the_count(void **state)
{
	static const int patiences[] = { 1, 3, 40, 2000 };

	for (unsigned int run = 0; run < 60; run++) {
		struct thread_table times = {};
		struct truth truth = {};
		int cuts;

		start(NULL);
		seed = run;
		cuts = live_history(&truth, &times, FEW, 3000,
				    (int[]){ patiences[roll(4)], patiences[roll(4)] });
		for (int tid = 1; tid <= FEW; tid++) {
			for (int cpu = 0; cpu < 2; cpu++) {
				for (int code = 0; code <= BUSY_OR_OTHER + FEW; code++)
					assert_ns(sum_of(&times, tid, cpu, FIGURE_BESIDE, code),
						  truth.beside[tid][cpu][code], cuts);
				assert_ns(sum_of(&times, tid, cpu, FIGURE_INTERRUPTED, IN_IRQ),
					  truth.interrupted[tid][cpu], cuts);
			}
		}
		times_free(&times);
		stop(NULL);
	}
}

static void test_totals_stay_right_when_the_books_are_full(void **state)
{
	struct thread_table times = {};
	struct truth truth = {};
	int cuts;

	seed = 1;
	cuts = live_history(&truth, &times, 50000, 200000, (int[]){ 2, 2 });
	assert_true(sum_of(&times, 0, -1, FIGURE_BESIDE, -1) > truth.all_ran[0]);
	assert_in_range(times.nr_actors, 1000, MAX_ACTORS);
	for (int cpu = 0; cpu < 2; cpu++) {
		assert_ns(sum_of(&times, -1, cpu, FIGURE_BESIDE, -1), truth.all_ran[cpu], cuts);
		assert_ns(sum_of(&times, -1, cpu, FIGURE_BESIDE, IN_C1), truth.all_beside_c1[cpu],
			  cuts);
		assert_ns(sum_of(&times, -1, cpu, FIGURE_INTERRUPTED, -1),
			  truth.all_interrupted[cpu], cuts);
	}
	times_free(&times);
}

static void test_a_poller_keeps_its_name_and_may_join(void **state)
{
	struct thread_table times = {};

	switch_to(0, 2);
	switch_to(1, 3);
	for (int second = 0; second < 5; second++) {
		renamed = second >= 2 ? 3 : 0;
		now += NSEC_PER_SEC;
		sample(&times);
	}
	assert_ns(sum_of(&times, 2, 0, FIGURE_BESIDE, BUSY_OR_OTHER + 3), 5e9, 5);
	/* The third sample found that it had joined. */
	assert_ns(sum_of(&times, 3, 1, FIGURE_BESIDE, BUSY_OR_OTHER + 2), 2e9, 5);
	times_free(&times);
}

static void test_a_wait_across_samples_is_booked_once(void **state)
{
	struct thread_table first = {}, all = {};
	struct thread_books *own;

	waits[2] = (struct thread_wait){ 2, .since = now + 300, .task = 2, .throttle_clock = 50 };
	throttled = true;
	now += 1000;
	sample(&first);
	assert_ns(sum_of(&first, 2, 0, FIGURE_WAITED, -1), 700, 1);
	times_add(&all, &first);

	/* The throttling took in that whole first part, and 200 ns more. */
	now += 500;
	own = &books[CUT_BOOKS(cut)];
	switch_to(0, 2);
	wait_book(&books_find(own, thread_key(2, 2))->waits, &waits[2], now, 50 + 900);
	waits[2].kernel_tid = 0;
	sample(&all);
	assert_ns(sum_of(&all, 2, 0, FIGURE_WAITED, -1), 1200, 0);
	assert_ns(sum_of(&all, 2, 0, FIGURE_THROTTLED, -1), 900, 0);
	assert_ns(sum_of(&all, 2, 0, FIGURE_LONGEST_WAIT, -1), 1200, 0);
	times_free(&first);
	times_free(&all);
}

static uint64_t tick(void)
{
	return __atomic_add_fetch(&now, STEP_NS, __ATOMIC_SEQ_CST);
}

static int racers;

static void *race(void *slot)
{
	int cpu = slot != slots;

	for (int event = 0; event < 300000; event++) {
		slots[cpu].hardirq = event % 2 ? 0 : KEY(KEY_VECTOR, 0xec);
		change(cpu, name_of(2 + 2 * cpu).key, tick());
	}
	__atomic_sub_fetch(&racers, 1, __ATOMIC_SEQ_CST);
	return NULL;
}

static void test_siblings_and_reader_at_once_book_each_moment_once(void **state)
{
	struct thread_table times = {};
	uint64_t began = now;
	pthread_t threads[2];

	racers = 2;
	for (int cpu = 0; cpu < 2; cpu++)
		switch_to(cpu, 2 + 2 * cpu);
	for (int cpu = 0; cpu < 2; cpu++)
		pthread_create(&threads[cpu], NULL, race, &slots[cpu]);
	while (READ_ONCE(racers))
		thread_reader_cut(&reader, tick(), &times);
	for (int cpu = 0; cpu < 2; cpu++)
		pthread_join(threads[cpu], NULL);
	tick();
	sample(&times);
	for (int cpu = 0; cpu < 2; cpu++)
		assert_ns(sum_of(&times, -1, cpu, FIGURE_BESIDE, -1), (double)(now - began), 2);
	times_free(&times);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_every_pair_equals_the_count),
		cmocka_unit_test_setup_teardown(test_totals_stay_right_when_the_books_are_full,
						start, stop),
		cmocka_unit_test_setup_teardown(test_a_poller_keeps_its_name_and_may_join, start,
						stop),
		cmocka_unit_test_setup_teardown(test_a_wait_across_samples_is_booked_once, start,
						stop),
		cmocka_unit_test_setup_teardown(
			test_siblings_and_reader_at_once_book_each_moment_once, start, stop),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
