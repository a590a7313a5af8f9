// SPDX-License-Identifier: GPL-2.0-only
/*
 * Seeded random histories of one core, stepped a millisecond at a time. A brute-force count of
 * the steps is the truth; the tracer's books must equal it, and cpuidle's bounds must hold it.
 */
#include <stdlib.h>

#include "fixture.h"
#include "probe/live/idle_slots.h"

#define STEP_NS	    NSEC_PER_MSEC
#define SEEDS	    300
#define INTERVALS   4
#define MAX_THREADS 4
#define LOOK_BACK   20 /* steps: how far the second look at cpuidle reaches */

struct thread_model {
	int state;
	int patience; /* the mean number of steps between its changes; 0 for never */
	uint64_t slept_at, woke_at;
	struct state_counts cpuidle[NR_SKYLAKE_STATES];
	uint64_t idle_steps;

	/* The truth about the present interval. */
	int busy, exposed, shared, entries, in_state[NR_SKYLAKE_STATES];
};

static struct idle_slot slots[MAX_THREADS];
static struct thread_model threads[MAX_THREADS];
static struct machine machine;
static unsigned int seed;
static uint64_t now;

static uint64_t model_clock(void)
{
	return now;
}

static int roll(int sides)
{
	return rand_r(&seed) % sides;
}

static void flip(int cpu, uint64_t partner_clock)
{
	struct thread_model *thread = &threads[cpu];

	if (thread->state == STATE_RUNNING) {
		thread->state = roll(NR_SKYLAKE_STATES);
		thread->slept_at = now;
		thread->entries++;
		slots[cpu].partner = slots[cpu].sibling;
		slot_enter(&slots[cpu], thread->state, now, partner_clock);
	} else {
		slot_exit(&slots[cpu], thread->state, now, partner_clock);
		thread->cpuidle[thread->state].entries++;
		thread->cpuidle[thread->state].asleep_ns += now - thread->slept_at;
		thread->woke_at = now;
		thread->state = STATE_RUNNING;
	}
}

static void step(void)
{
	bool broadcast = !roll(400), held = false;
	uint64_t clocks[MAX_THREADS];
	int active = 0;

	/* Threads that change in one step race: each sees the other's clock from before. */
	for (int cpu = 0; cpu < machine.nr_cpus; cpu++)
		clocks[cpu] = slots[cpu].clock;
	for (int cpu = 0; cpu < machine.nr_cpus; cpu++)
		if (threads[cpu].patience && (broadcast || !roll(threads[cpu].patience)))
			flip(cpu, clocks[slots[cpu].sibling]);

	for (int cpu = 0; cpu < machine.nr_cpus; cpu++) {
		held |= threads[cpu].state < C6;
		active += threads[cpu].state == STATE_RUNNING || threads[cpu].state == POLL;
	}
	for (struct thread_model *thread = threads; thread < threads + machine.nr_cpus; thread++) {
		if (thread->state == STATE_RUNNING) {
			thread->busy++;
			thread->exposed += held;
			thread->shared += active > 1;
		} else {
			thread->in_state[thread->state]++;
			thread->idle_steps++;
		}
	}
	now += STEP_NS;
}

static void begin(unsigned int its_seed, int nr_threads)
{
	static const int patiences[] = { 0, 2, 15, 200, 3000 };

	seed = its_seed;
	now = (uint64_t)roll(1 << 30) * NSEC_PER_SEC;
	fixture_machine(&machine, nr_threads, nr_threads);
	for (int cpu = 0; cpu < nr_threads; cpu++) {
		slots[cpu] = (struct idle_slot){ .sibling = nr_threads == 2 ? cpu ^ 1 : cpu };
		threads[cpu] = (struct thread_model){ STATE_RUNNING, patiences[roll(5)] };
	}
	for (int cpu = 0; cpu < nr_threads; cpu++)
		if (roll(2))
			flip(cpu, slots[slots[cpu].sibling].clock);
	for (int steps = roll(3000); steps; steps--)
		step();
}

static struct sample *take_sample(bool traced)
{
	struct sample *sample = fixture_sample(&machine, now, traced);

	for (int cpu = 0; cpu < machine.nr_cpus; cpu++) {
		struct cpu_sample *counts = &sample->cpus[cpu];

		counts->idle_ticks = threads[cpu].idle_steps * STEP_NS * USER_HZ / NSEC_PER_SEC;
		if (traced) {
			assert_true(slots_read(slots, cpu, model_clock, counts));
			continue;
		}
		memcpy(counts->states, threads[cpu].cpuidle, sizeof(threads[cpu].cpuidle));
		if (now - threads[cpu].woke_at <= LOOK_BACK * STEP_NS)
			counts->open_ns = LOOK_BACK * STEP_NS;
	}
	return sample;
}

/* Of the interval that is being checked. */
static struct account account;

static struct span shares(struct span ns)
{
	return account_shares(&account, ns);
}

static void assert_within(struct span span, double truth)
{
	if (!(span.min - 1e-9 <= truth && truth <= span.max + 1e-9))
		fail_msg("%f is not within %f to %f", truth, span.min, span.max);
}

static double held_share(int cpu, double steps)
{
	return (threads[cpu].in_state[POLL] + threads[cpu].in_state[C1] +
		threads[cpu].in_state[C1E]) /
	       steps;
}

static void assert_traced(const struct cpu_time *result, int cpu, double steps)
{
	const struct thread_model *truth = &threads[cpu];
	double busy = truth->busy / steps, longest = 0, together = 0;

	assert_within(shares(result->busy), busy);
	assert_int_equal(account_entries(&account, cpu), truth->entries);
	for (int state = 0; state < NR_SKYLAKE_STATES; state++)
		assert_within(span_exactly(
				      account_idle_share(&account, cpu, result->states[state].ns)),
			      truth->in_state[state] / steps);
	if (machine.nr_cpus == 2) {
		assert_within(span_exactly(account_overlap_share(&account, cpu, result->exposed)),
			      truth->exposed / steps);
		assert_within(span_exactly(account_overlap_share(&account, cpu, result->shared)),
			      truth->shared / steps);
		return;
	}

	/* Bounds of 0 and 1 would hold anything. These are the best that the shares alone allow. */
	for_each_sibling(sibling, &machine, cpu) {
		longest = fmax(longest, held_share(sibling, steps));
		together += held_share(sibling, steps);
	}
	assert_within(span_exactly(shares(result->exposed).min), fmax(busy + longest - 1, 0));
	assert_within(span_exactly(shares(result->exposed).max), fmin(busy, together));
}

static void assert_counted(const struct cpu_time *result, int cpu, double steps)
{
	double tick = (double)NSEC_PER_SEC / USER_HZ / STEP_NS / steps;

	assert_within(span_widen(shares(result->held), tick, 1), held_share(cpu, steps));
	/* A thread that changes every other step has no long sleep to hide time in. */
	if (threads[cpu].patience == 2)
		assert_true(shares(result->held).max - shares(result->held).min <=
			    2 * (LOOK_BACK / steps + tick));
}

static void run_history(bool traced)
{
	struct sample *before = take_sample(traced);

	for (int i = 0; i < INTERVALS; i++) {
		int steps = 500 + roll(1500);
		struct sample *after;

		for (struct thread_model *t = threads; t < threads + MAX_THREADS; t++)
			memset(&t->busy, 0, sizeof(*t) - offsetof(struct thread_model, busy));
		for (int left = steps; left; left--)
			step();
		after = take_sample(traced);
		account_between(&account, before, after);

		for (int cpu = 0; cpu < machine.nr_cpus; cpu++) {
			assert_within(shares(account.cpus[cpu].exposed),
				      (double)threads[cpu].exposed / steps);
			if (traced)
				assert_within(shares(account.cpus[cpu].shared),
					      (double)threads[cpu].shared / steps);
			(traced ? assert_traced : assert_counted)(&account.cpus[cpu], cpu, steps);
		}
		account_free(&account);
		sample_free(before);
		before = after;
	}
	sample_free(before);
}

static void run_histories(int nr_threads, bool traced)
{
	for (unsigned int i = 0; i < SEEDS; i++) {
		begin(i, nr_threads);
		run_history(traced);
		machine_free(&machine);
	}
}

static void the_tracer_is_exact_for_two_threads(void **state)
{
	run_histories(2, true);
}

static void the_tracer_bounds_four_threads(void **state)
{
	run_histories(4, true);
}

static void cpuidle_alone_bounds_two_threads(void **state)
{
	run_histories(2, false);
}

static void cpuidle_alone_bounds_four_threads(void **state)
{
	run_histories(4, false);
}

static void a_slot_in_mid_update_is_not_read(void **state)
{
	struct cpu_sample counts = {};

	slots[0] = (struct idle_slot){ .seq = 1 };
	assert_false(slots_read(slots, 0, model_clock, &counts));
	assert_false(counts.traced);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_tracer_is_exact_for_two_threads),
		cmocka_unit_test(the_tracer_bounds_four_threads),
		cmocka_unit_test(cpuidle_alone_bounds_two_threads),
		cmocka_unit_test(cpuidle_alone_bounds_four_threads),
		cmocka_unit_test(a_slot_in_mid_update_is_not_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
