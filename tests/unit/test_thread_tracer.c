// SPDX-License-Identifier: GPL-2.0-only
/*
 * Seeded random histories, stepped a microsecond at a time. A brute-force count of the steps is the
 * truth, and what the reader makes of the thread tracer's sums must equal it.
 */
#include <pthread.h>
#include <stdlib.h>

#include "model/thread_group.h"
#include "traced_machine.h"

#define NR_CPUS 4
#define FEW	10

/* What a CPU may be doing: these, and then each thread by its TID. */
enum {
	IN_IRQ,
	IN_IDLE,
	IN_THREAD = IN_IDLE,
	NR_CODES = IN_THREAD + FEW + 1
};

static unsigned int seed;
static struct workload_time *sum;

static int roll(int sides)
{
	return rand_r(&seed) % sides;
}

static int start(void **state)
{
	traced_start(NR_CPUS);
	for (int tid = 1; tid <= FEW; tid++)
		traced_birth(tid, false);
	return 0;
}

static int stop(void **state)
{
	workload_free(sum);
	sum = NULL;
	return traced_stop(state);
}

/* An interval's start takes the lowest bit of the time for its own use, so it may be 1 ns off. */
#define assert_ns(ns, expected, samples) \
	assert_in_range(ns, MAX(expected, samples) - (samples), (expected) + (samples))

static int code_of(const struct actor *actor)
{
	return actor->kind == ACTOR_IRQ ? IN_IRQ : IN_THREAD + actor->thread.tid;
}

/* -1 is any. */
static struct span time_in(const struct thread_table *table, int tid, int cpu,
			   enum thread_state state, int code)
{
	struct span ns = SPAN_NONE;

	for_each_thread_row(row, table)
		if ((tid < 0 || table->actors[row->who].thread.tid == tid) &&
		    (cpu < 0 || row->cpu == cpu) && row->state == state &&
		    (code < 0 || code_of(table_actor(table, row->other)) == code))
			span_add(&ns, row->ns);
	return ns;
}

static uint64_t ns_in(int tid, int cpu, enum thread_state state, int code)
{
	return (uint64_t)time_in(&sum->times, tid, cpu, state, code).max;
}

struct truth {
	int running[NR_CPUS];
	bool in_irq[NR_CPUS];
	int waits_on[FEW + 1]; /* 1 + a CPU */
	uint64_t ns[FEW + 1][NR_CPUS][THREAD_THROTTLED][NR_CODES];
	uint64_t wait_ns[FEW + 1], longest_wait_ns[FEW + 1];
	int long_waits[FEW + 1];
};

static bool is_asleep(const struct truth *truth, int tid)
{
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		if (truth->running[cpu] == tid)
			return false;
	return !truth->waits_on[tid];
}

static void reschedule(struct truth *truth, int cpu, int tid)
{
	int next = truth->waits_on[tid] == 1 + cpu ? tid : 0, prev = truth->running[cpu];
	bool preempted = next && prev && roll(2);

	if (truth->in_irq[cpu] || next == prev)
		return;
	traced_switch(cpu, next, preempted);
	if (!next)
		traced_idle(cpu, C1);
	truth->running[cpu] = next;
	truth->waits_on[next] = 0;
	truth->wait_ns[next] = 0;
	if (preempted)
		truth->waits_on[prev] = 1 + cpu;
}

static void perhaps_change(struct truth *truth, int cpu, int patience, bool irqs)
{
	int tid = 1 + roll(FEW), what = roll(8);

	if (roll(patience))
		return;
	if (irqs && (!what || (truth->in_irq[cpu] && what < 4))) {
		truth->in_irq[cpu] ^= true;
		traced_hardirq(cpu, truth->in_irq[cpu] ? TIMER_VECTOR : 0, traced.now);
	} else if (is_asleep(truth, tid)) {
		traced_wake(cpu, tid);
		truth->waits_on[tid] = 1 + cpu;
	} else if (truth->waits_on[tid] && truth->waits_on[tid] != 1 + cpu && roll(2)) {
		traced_migrate(roll(NR_CPUS), tid, cpu);
		truth->waits_on[tid] = 1 + cpu;
	} else {
		reschedule(truth, cpu, tid);
	}
}

static int doing(const struct truth *truth, int cpu)
{
	return truth->in_irq[cpu] ? IN_IRQ : IN_THREAD + truth->running[cpu];
}

static void count_step(struct truth *truth)
{
	for (int cpu = 0; cpu < NR_CPUS; cpu++) {
		int tid = truth->running[cpu];

		truth->ns[tid][cpu][THREAD_RUNNING][doing(truth, cpu ^ 1)] += STEP_NS;
		truth->ns[tid][cpu][THREAD_INTERRUPTED][IN_IRQ] += truth->in_irq[cpu] * STEP_NS;
	}
	for (int tid = 1; tid <= FEW; tid++) {
		int cpu = truth->waits_on[tid] - 1;

		if (cpu < 0)
			continue;
		truth->ns[tid][cpu][THREAD_RUNNABLE][doing(truth, cpu)] += STEP_NS;
		truth->wait_ns[tid] += STEP_NS;
		truth->long_waits[tid] += truth->wait_ns[tid] == 30 * STEP_NS;
		truth->longest_wait_ns[tid] = MAX(truth->longest_wait_ns[tid], truth->wait_ns[tid]);
	}
	traced.now += STEP_NS;
}

/* No thread may have more time than the interval had. Returns how many samples it took. */
static int live_history(struct truth *truth, bool irqs)
{
	static const int patiences[] = { 1, 3, 10, 100 };
	int samples = 0, patience[NR_CPUS];
	uint64_t began = traced.now;

	for_each_entry(each, patience)
		*each = patiences[roll(4)];
	for (int step = 1; step <= 2000; step++) {
		const struct thread_table *table;

		for (int cpu = 0; cpu < NR_CPUS; cpu++)
			perhaps_change(truth, cpu, patience[cpu], irqs);
		count_step(truth);
		if (step < 2000 && roll(400))
			continue;
		table = &traced_sample(&sum)->times;
		for (int tid = 1; tid <= FEW; tid++)
			assert_true(time_in(table, tid, -1, THREAD_RUNNING, -1).max +
					    time_in(table, tid, -1, THREAD_RUNNABLE, -1).max <=
				    (double)(traced.now - began + 1));
		began = traced.now;
		samples++;
	}
	return samples;
}

static void test_every_row_equals_the_count(void **state)
{
	for (unsigned int run = 0; run < 40; run++) {
		static struct truth truth;
		int samples;

		truth = (struct truth){};
		start(NULL);
		seed = run;
		samples = live_history(&truth, true);
		for (int i = 0; i < FEW * NR_CPUS * THREAD_THROTTLED * NR_CODES; i++) {
			int code = i % NR_CODES, in = i / NR_CODES % THREAD_THROTTLED;
			int cpu = i / NR_CODES / THREAD_THROTTLED % NR_CPUS;
			int tid = 1 + i / NR_CODES / THREAD_THROTTLED / NR_CPUS;

			assert_ns(ns_in(tid, cpu, in, code),
				  tid % 2 ? 0 : truth.ns[tid][cpu][in][code],
				  (uint64_t)samples + 1);
		}
		stop(NULL);
	}
}

static struct thread_groups group(double stall_ns)
{
	static struct cpuset all;

	memset(&all, 0xff, sizeof(all));
	return group_threads(&sum->times, (struct group_query){ GROUP_BY_THREAD, GROUP_BY_THREAD,
								&all, stall_ns });
}

static void test_without_interrupts_the_stalls_are_the_waits(void **state)
{
	for (unsigned int run = 0; run < 40; run++) {
		static struct truth truth;
		struct thread_groups threads;
		uint64_t longest_ns = 0;

		truth = (struct truth){};
		start(NULL);
		seed = run;
		live_history(&truth, false);
		threads = group(30 * STEP_NS);
		for_each_group(thread, &threads) {
			int tid = thread->actor->thread.tid;

			assert_ns((uint64_t)thread->sums.ns[FIGURE_LONGEST_STALL].min,
				  truth.longest_wait_ns[tid], 2U);
			assert_ns((uint64_t)thread->stall_count.max,
				  (uint64_t)truth.long_waits[tid], 1U);
			longest_ns = MAX(longest_ns, truth.longest_wait_ns[tid]);
		}
		assert_ns(sum->times.stalls.list->ns, longest_ns, 2U);
		for_each_stall(stall, &sum->times.stalls) {
			uint64_t ns = 0;

			for_each_stall_part(part, &stall->behind)
				ns += part->ns;
			assert_int_equal(ns, stall->ns);
		}
		thread_groups_free(&threads);
		stop(NULL);
	}
}

static void pass(int microseconds)
{
	traced.now += microseconds * NSEC_PER_USEC;
}

static void interrupt(int cpu, int microseconds)
{
	traced_hardirq(cpu, TIMER_VECTOR, traced.now);
	pass(microseconds);
	traced_hardirq(cpu, 0, traced.now);
}

/* Each part is a TID, or a kind of actor as a negative number, and microseconds. */
static void assert_strip(const struct stall_strip *strip, const int parts[][2], int count)
{
	for (int i = 0; i < count; i++) {
		const struct actor *actor = table_actor(&sum->times, strip->parts[i].actor);

		assert_int_equal(actor->kind == ACTOR_THREAD ? actor->thread.tid :
							       -(int)actor->kind,
				 parts[i][0]);
		assert_ns(strip->parts[i].ns, parts[i][1] * NSEC_PER_USEC, 2U);
	}
	assert_int_equal(strip->parts[count].ns, 0);
}

#define assert_parts(strip, ...)                             \
	assert_strip(strip, (const int[][2]){ __VA_ARGS__ }, \
		     sizeof((const int[][2]){ __VA_ARGS__ }) / sizeof(int[2]))

static void test_a_stall_has_its_parts_in_order(void **state)
{
	traced_switch(0, 2, false);
	pass(5000);
	traced_softirq(0, KEY(KEY_SOFTIRQ, 3));
	pass(2000);
	traced_softirq(0, 0);
	pass(1);
	traced_switch(0, 3, true);
	traced_switch(1, 7, false);
	traced_switch(2, 5, false);
	for (int tick = 0; tick < 1000; tick++) {
		pass(99);
		interrupt(0, 1);
	}
	traced_migrate(1, 2, 2);
	pass(3000);
	traced_sample(&sum);
	pass(5000);
	traced_switch(2, 2, false);
	pass(1000);
	traced_sample(&sum);

	assert_int_equal(sum->times.stalls.count, 1);
	assert_false(sum->times.stalls.list->goes_on);
	assert_int_equal(sum->times.stalls.list->began_ns, 1000005 * NSEC_PER_MSEC);
	assert_parts(&sum->times.stalls.list->behind, { -ACTOR_IRQ, 2001 }, { 3, 99000 },
		     { -ACTOR_OTHER, 1000 }, { 5, 8000 });
	assert_parts(&sum->times.stalls.list->sibling, { -ACTOR_IDLE, 110001 });
}

static void test_interrupts_are_one_stall_only_while_the_thread_makes_no_progress(void **state)
{
	traced_switch(0, 2, false);
	traced_switch(2, 4, false);
	for (int i = 0; i < 100; i++) {
		interrupt(0, 100);
		pass(1);
	}
	for (int i = 0; i < 100; i++) {
		interrupt(2, 10);
		pass(10);
	}
	pass(1000);
	traced_sample(&sum);
	traced_sample(&sum);
	assert_parts(&sum->times.stalls.list[0].behind, { -ACTOR_IRQ, 10099 });
	assert_int_equal(sum->times.stalls.list[1].ns, 10 * NSEC_PER_USEC);
}

static void test_a_real_time_thread_behind_an_ordinary_one_has_spent_its_budget(void **state)
{
	traced_birth(2, true);
	traced_birth(3, true);
	traced_switch(0, 5, false);
	traced_wake(0, 2);
	pass(40);
	traced_switch(0, 3, false);
	pass(1000);
	traced_switch(0, 7, false);
	pass(50000);
	traced_switch(0, 2, false);
	traced_sample(&sum);
	assert_parts(&sum->times.stalls.list->behind, { 5, 40 }, { 3, 1000 },
		     { -ACTOR_RT_BUDGET, 50000 });
	assert_int_equal(ns_in(2, 0, THREAD_THROTTLED, -1), 50000 * NSEC_PER_USEC);
}

static void test_a_quota_comes_before_the_wait_for_the_cpu(void **state)
{
	traced_switch(0, 2, false);
	traced_switch(0, 3, true);
	pass(73000);
	traced.throttled_ns = 70 * NSEC_PER_MSEC;
	traced_switch(0, 2, false);
	traced_sample(&sum);
	assert_parts(&sum->times.stalls.list->behind, { -ACTOR_QUOTA, 70000 }, { 3, 3000 });
	assert_ns(ns_in(2, 0, THREAD_RUNNABLE, IN_THREAD + 3), 3 * NSEC_PER_MSEC, 1U);
}

static void run_the_waiter(void)
{
	pass(7);
	traced_switch(0, 2, false);
}

static void test_a_wait_that_ends_during_a_sample_stays_in_its_interval(void **state)
{
	traced_switch(0, 3, false);
	traced_wake(0, 2);
	pass(900);
	traced.while_reading = run_the_waiter;
	traced_sample(&sum);
	assert_ns(ns_in(2, 0, THREAD_RUNNABLE, IN_THREAD + 3), 900 * NSEC_PER_USEC, 1U);
	traced.while_reading = NULL;
	traced_sample(&sum);
	assert_ns(ns_in(2, 0, THREAD_RUNNABLE, -1), 907 * NSEC_PER_USEC, 1U);
}

static void test_a_wait_behind_more_turns_than_are_kept_still_adds_up(void **state)
{
	traced_wake(0, 2);
	for (int turn = 0; turn < 4 * NR_TURNS; turn++) {
		traced_switch(0, 3 + turn % 2 * 2, false);
		pass(1);
	}
	traced_switch(0, 2, false);
	traced_sample(&sum);
	assert_ns(ns_in(2, 0, THREAD_RUNNABLE, -1), 4 * NR_TURNS * NSEC_PER_USEC, 1U);
	assert_in_range(ns_in(2, 0, THREAD_RUNNABLE, IN_THREAD + 3), 100000, 128000);
}

static void test_4000_threads_that_roam_256_cpus_keep_their_names(void **state)
{
	static uint64_t ran_ns[8001];
	struct thread_groups threads;

	traced_start(256);
	for (int tid = 2; tid <= 8000; tid += 2)
		traced_birth(tid, false);
	for (int round = 0; round < 2500; round++) {
		int first = roll(4000), stride = 1 + roll(15);

		for (int cpu = 0; cpu < 256; cpu++) {
			int tid = 2 + 2 * ((first + cpu * stride) % 4000);

			traced_switch(cpu, tid, false);
			ran_ns[tid] += 100 * NSEC_PER_USEC;
		}
		pass(100);
	}
	assert_true(traced.reader.spills[0].nr_rows + traced.reader.spills[1].nr_rows);
	traced_sample(&sum);
	threads = group(INFINITY);
	assert_int_equal(threads.count, 4000);
	for_each_group(thread, &threads) {
		assert_ns((uint64_t)thread->sums.ns[FIGURE_RAN].min,
			  ran_ns[thread->actor->thread.tid], 2U);
		assert_true(thread->sums.ns[FIGURE_RAN].min == thread->sums.ns[FIGURE_RAN].max);
	}
	thread_groups_free(&threads);
}

static int racers;

static void *race(void *cpu)
{
	for (int event = 0; event < 200000; event++)
		traced_hardirq(!!cpu, event % 2 ? 0 : TIMER_VECTOR,
			       __atomic_add_fetch(&traced.now, STEP_NS, __ATOMIC_SEQ_CST));
	__atomic_sub_fetch(&racers, 1, __ATOMIC_SEQ_CST);
	return NULL;
}

static void test_siblings_and_reader_at_once_book_each_moment_once(void **state)
{
	uint64_t began = traced.now;
	pthread_t threads[2];

	racers = 2;
	for (int cpu = 0; cpu < 2; cpu++)
		traced_switch(cpu, 2 + 2 * cpu, false);
	for (int cpu = 0; cpu < 2; cpu++)
		pthread_create(&threads[cpu], NULL, race, cpu ? &racers : NULL);
	while (READ_ONCE(racers))
		traced_sample(&sum);
	for (int cpu = 0; cpu < 2; cpu++)
		pthread_join(threads[cpu], NULL);
	pass(1);
	traced_sample(&sum);
	for (int cpu = 0; cpu < 2; cpu++)
		assert_ns(ns_in(-1, cpu, THREAD_RUNNING, -1),
			  traced.reader.keys.state->interval_start - began, 2U);
}

/* CPU 1 is stopped inside the lock, after it has read when the segment began. */
static void test_a_lock_that_is_given_up_is_counted_and_widens_the_bounds(void **state)
{
	struct traced_cpu *cpus = traced.reader.cpus;
	uint64_t since = traced.now;
	struct span ran;

	traced_switch(0, 2, false);
	pass(400);
	traced.lock_spins = 3;
	cpus[1].wants_core = 1;
	traced_hardirq(0, 0, traced.now);
	cpus[0].now.since = since;
	traced_idle(1, C1);
	pass(600);
	traced_sample(&sum);
	ran = time_in(&sum->times, 2, 0, THREAD_RUNNING, -1);
	assert_int_equal(sum->lock_timeouts, 1);
	assert_ns((uint64_t)ran.min, NSEC_PER_MSEC, 2U);
	assert_true(ran.max > ran.min);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_every_row_equals_the_count),
		cmocka_unit_test(test_without_interrupts_the_stalls_are_the_waits),
		cmocka_unit_test_setup_teardown(test_a_stall_has_its_parts_in_order, start, stop),
		cmocka_unit_test_setup_teardown(
			test_interrupts_are_one_stall_only_while_the_thread_makes_no_progress,
			start, stop),
		cmocka_unit_test_setup_teardown(
			test_a_real_time_thread_behind_an_ordinary_one_has_spent_its_budget, start,
			stop),
		cmocka_unit_test_setup_teardown(test_a_quota_comes_before_the_wait_for_the_cpu,
						start, stop),
		cmocka_unit_test_setup_teardown(
			test_a_wait_that_ends_during_a_sample_stays_in_its_interval, start, stop),
		cmocka_unit_test_setup_teardown(
			test_a_wait_behind_more_turns_than_are_kept_still_adds_up, start, stop),
		cmocka_unit_test_teardown(test_4000_threads_that_roam_256_cpus_keep_their_names,
					  stop),
		cmocka_unit_test_setup_teardown(
			test_siblings_and_reader_at_once_book_each_moment_once, start, stop),
		cmocka_unit_test_setup_teardown(
			test_a_lock_that_is_given_up_is_counted_and_widens_the_bounds, start, stop),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
