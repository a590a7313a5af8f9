// SPDX-License-Identifier: GPL-2.0-only
#include "run/measure/loop.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "run/affinity.h"

#define STEPS_PER_LAP 4096
#define GOLDEN_RATIO  0x9e3779b9U

struct loop {
	enum loop_kind kind;
	struct cpuset cpus;
	pthread_t thread;
	atomic_bool stop;
	struct loop_result result;
};

static unsigned int add(unsigned int x)
{
	return x + 3;
}

static unsigned int rotate(unsigned int x)
{
	return x << 5 | x >> 27;
}

static unsigned int lap_of_calls(unsigned int x)
{
	static unsigned int (*volatile steps[])(unsigned int) = { add, rotate, rotate, add };

	for (int i = 0; i < STEPS_PER_LAP; i++)
		x = steps[i % ARRAY_SIZE(steps)](x);
	return x;
}

/* It counts keys in a hash table. A store's address takes a load and a product to work out. */
static unsigned int lap_of_updates(unsigned int x)
{
	static volatile unsigned int keys[256], counts[1024];

	for (unsigned int i = 0; i < STEPS_PER_LAP; i++)
		counts[(keys[i % ARRAY_SIZE(keys)] + x + i) * GOLDEN_RATIO >> 22]++;
	return x + 1;
}

static unsigned int lap_of_arithmetic(unsigned int x)
{
	unsigned int a = x, b = x, c = x;

	for (unsigned int i = 0; i < STEPS_PER_LAP; i++) {
		a += i;
		b ^= a;
		c = rotate(c);
		x += i * GOLDEN_RATIO;
		/* Keeps the compiler from working the sums out in closed form. */
		asm volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(x));
	}
	return x;
}

static enum answer has_ssbd(void)
{
	int state = prctl(PR_GET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, 0, 0, 0);

	return state < 0 ? UNKNOWN : answer(state & (PR_SPEC_DISABLE | PR_SPEC_FORCE_DISABLE));
}

static void *run(void *argument)
{
	static unsigned int (*const laps[])(unsigned int) = {
		[LOOP_CALLS] = lap_of_calls,
		[LOOP_UPDATES] = lap_of_updates,
		[LOOP_ARITHMETIC] = lap_of_arithmetic,
	};
	struct loop *loop = argument;
	uint64_t steps = 0, start;
	unsigned int x = 1;

	if (!affinity_set(0, &loop->cpus))
		return NULL;
	start = clock_now();
	do {
		x = laps[loop->kind](x);
		steps += STEPS_PER_LAP;
	} while (!atomic_load_explicit(&loop->stop, memory_order_relaxed));
	loop->result.rate = (double)steps * NSEC_PER_USEC / (double)(clock_now() - start);
	loop->result.ssbd = has_ssbd();
	return NULL;
}

struct loop *loop_start(enum loop_kind kind, int cpu)
{
	struct loop *loop = must_calloc(1, sizeof(*loop));

	loop->kind = kind;
	loop->result.rate = NAN;
	cpuset_add(&loop->cpus, cpu);
	errno = pthread_create(&loop->thread, NULL, run, loop);
	if (errno)
		fail(EX_OSERR, "cannot start the loop: %m");
	return loop;
}

void loop_stop(struct loop *loop, struct loop_result *result)
{
	atomic_store(&loop->stop, true);
	pthread_join(loop->thread, NULL);
	if (result)
		*result = loop->result;
	free(loop);
}
