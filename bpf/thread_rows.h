/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adding to the thread tracer's rows. This and thread_events.h are free of helpers, so that tests
 * can run them outside the kernel. Whoever includes them supplies what is declared below.
 */
#ifndef THREAD_ROWS_H
#define THREAD_ROWS_H

#include "thread_turns.h"

extern struct thread_tracer_state tracer;

/* Each may return NULL. */
static __always_inline struct traced_cpu *traced_cpu(__u32 cpu);
static __always_inline struct thread_details *details_of(__u32 thread);
static __always_inline struct spill *spill_of(__u64 interval_start);

/*
 * The verifier checks such a function once, and not at each call. It takes and gives only numbers.
 */
#ifdef __bpf__
#define GLOBAL __attribute__((noinline))
#else
#define GLOBAL static __attribute__((unused))
#endif

#define PROBES 8

/* A writer is a CPU that is in an event, or this for one that interrupts its own event. */
#define NO_WRITER (~0U)

static __always_inline __u64 hash_bits(__u64 value, int bits)
{
	return value * 0x9e3779b97f4a7c15ULL >> (64 - bits);
}

/* Linux 5.10 has no compare-and-exchange. Of two CPUs that try at once, both may fail. */
static __always_inline int try_claim(__u32 *claims)
{
	if (READ_ONCE(*claims))
		return 0;
	__sync_fetch_and_add(claims, 1);
	if (READ_ONCE(*claims) == 1)
		return 1;
	__sync_fetch_and_add(claims, -1);
	return 0;
}

static __always_inline void row_add(struct traced_row *row, __u64 ns, __u64 longest_ns)
{
	row->ns += ns;
	if (!longest_ns)
		return;
	row->count++;
	if (longest_ns > row->longest_ns)
		row->longest_ns = longest_ns;
}

static __always_inline void shared_row_add(struct traced_row *row, __u64 ns, __u64 longest_ns,
					   __u32 count)
{
	__sync_fetch_and_add(&row->ns, ns);
	__sync_fetch_and_add(&row->count, count);
	if (longest_ns > READ_ONCE(row->longest_ns))
		WRITE_ONCE(row->longest_ns, longest_ns);
}

GLOBAL int try_spill(__u64 interval_start, __u64 key, __u64 ns, __u64 longest_ns, __u32 count)
{
	struct spill *spill = spill_of(interval_start);
	__u64 first = hash_bits(key, SPILL_BITS);

	for (__u64 probe = 0; spill && probe < 2 * PROBES; probe++) {
		struct traced_row *row = &spill->rows[(first + probe * probe) % (1 << SPILL_BITS)];

		if (READ_ONCE(row->key) != key) {
			if (!try_claim(&row->claims))
				continue;
			WRITE_ONCE(row->key, key);
			__sync_fetch_and_add(&spill->nr_rows, 1);
		}
		shared_row_add(row, ns, longest_ns, count);
		return 1;
	}
	return 0;
}

static __always_inline __u32 without_name(__u32 other)
{
	if (KEY_KIND(other) == KEY_FAIR_SERVER)
		return KEY(KEY_RT_BUDGET, 0);
	return KEY_KIND(other) < KEY_THREAD || other == IDLE_THREAD ? other : UNNAMED_THREAD;
}

/* Tells apart the keys that without_name() gives, within one state. */
static __always_inline __u64 plain_index(__u32 other)
{
	if (KEY_KIND(other) == KEY_IDLE || KEY_KIND(other) == KEY_LENGTH)
		return KEY_ID(other);
	return NR_STATES + (other == UNNAMED_THREAD ? 4 :
			    other == IDLE_THREAD    ? 1 :
						      KEY_KIND(other));
}

/* A row loses its CPU first, then the other's name, and its thread's last. */
GLOBAL int spill_row(__u64 interval_start, __u64 key, __u64 ns, __u64 longest_ns, __u32 count)
{
	struct spill *spill = spill_of(interval_start);
	__u32 other = without_name(ROW_OTHER(key));
	__u64 state = ROW_STATE(key);
	struct traced_row *row;

	if (!spill)
		return 0;
	key |= ROW_KEY(0, 0, 0, ROW_ANY_CPU);
	if (READ_ONCE(spill->nr_rows) < (1 << SPILL_BITS) / 8 &&
	    try_spill(interval_start, key, ns, longest_ns, count))
		return 0;
	if (try_spill(interval_start, ROW_KEY(ROW_THREAD(key), state, other, ROW_ANY_CPU), ns,
		      longest_ns, count))
		return 0;
	row = &spill->unnamed[state][plain_index(other) % NR_PLAIN];
	row->key = ROW_KEY(UNNAMED_SELECTED_INDEX, state, other, ROW_ANY_CPU);
	shared_row_add(row, ns, longest_ns, count);
	spill->overflowed = 1;
	return 0;
}

/* Where a CPU's rows are full, the lighter row gives way, so that a late culprit is still named. */
GLOBAL int add_row_slowly(__u32 writer, __u64 interval_start, __u64 key, __u64 ns, __u64 longest_ns)
{
	struct traced_cpu *cpu = traced_cpu(writer);
	__u64 first = hash_bits(key, ROW_BITS);
	struct traced_row *rows, *row;

	if (!cpu)
		return spill_row(interval_start, key, ns, longest_ns, !!longest_ns);
	cpu->stats[STATS_OF(interval_start)].used = 1;
	rows = cpu->stats[STATS_OF(interval_start)].rows;
	for (__u64 probe = 0; probe < PROBES; probe++) {
		row = &rows[(first + probe) % (1 << ROW_BITS)];
		if (row->key == key || !row->key) {
			row->key = key;
			row_add(row, ns, longest_ns);
			return 0;
		}
	}
	row = &rows[(first + ns % PROBES) % (1 << ROW_BITS)];
	if (row->ns >= ns)
		return spill_row(interval_start, key, ns, longest_ns, !!longest_ns);
	spill_row(interval_start, row->key, row->ns, row->longest_ns, row->count);
	*row = (struct traced_row){ key, ns, longest_ns, !!longest_ns };
	return 0;
}

/* Left to itself, the compiler works an address out again at each use. */
static __always_inline void *opaque(void *pointer)
{
	asm("" : "+r"(pointer));
	return pointer;
}

/* One event on one CPU. */
struct event {
	struct traced_cpu *cpu;
	struct cpu_stats *stats;
	__u64 now, interval_start;
	__u64 number; /* of the CPU */
};

static __always_inline void add_row(const struct event *event, __u64 key, __u64 ns,
				    __u64 longest_ns)
{
	struct traced_row *row = opaque(&event->stats->rows[hash_bits(key, ROW_BITS)]);

	if (row->key == key)
		row_add(row, ns, longest_ns);
	else
		add_row_slowly(event->number, event->interval_start, key, ns, longest_ns);
}

static __always_inline struct traced_thread *thread_of(__u64 key)
{
	return opaque(&tracer.threads[THREAD_INDEX(key)]);
}

#endif
