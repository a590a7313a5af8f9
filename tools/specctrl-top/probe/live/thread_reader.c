// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/thread_reader.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"
#include "model/sample.h"
#include "model/thread_folding.h"
#include "probe/live/open_times.h"
#include "probe/live/program.h"
#include "probe/live/stall_reader.h"
#include "probe/live/time_namespace.h"

/*
 * Names are worth keeping for a long stall's sake, so entries are taken back only past this many.
 */
#define RECLAIM_THREADS (NR_THREADS / 8)

#define for_each_watched(cpu, reader)                     \
	for (int cpu = 0; cpu < (reader)->nr_cpus; cpu++) \
		if ((reader)->cpus[cpu].watched)

static int compare_lengths(const void *a, const void *b)
{
	return ORDER(*(const __u64 *)a, *(const __u64 *)b);
}

void thread_reader_init(struct thread_reader *reader, uint64_t stall_ns)
{
	static const int round_ms[] = { 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 10000 };
	struct thread_tracer_state *state = reader->keys.state;

	_Static_assert(ARRAY_SIZE(round_ms) + 2 == NR_STALL_CLASSES, "with 0 and the user's");
	for (int i = 0; i < ARRAY_SIZE(round_ms); i++)
		state->stall_lengths_ns[2 + i] = round_ms[i] * NSEC_PER_MSEC;
	state->stall_lengths_ns[1] = MAX(stall_ns / NSEC_PER_USEC, 1) * NSEC_PER_USEC;
	qsort(state->stall_lengths_ns, NR_STALL_CLASSES, sizeof(__u64), compare_lengths);

	for (uint32_t index = 0; index < NR_RESERVED_THREADS; index++)
		state->threads[index] = (struct traced_thread){ .key = KEY(KEY_THREAD, index),
								.claims = 1 };
	state->threads[UNNAMED_SELECTED_INDEX].selected_until = FOREVER;
	for (int cpu = 0; cpu < reader->nr_cpus; cpu++) {
		reader->cpus[cpu].sibling = cpu;
		reader->cpus[cpu].now.context.thread = IDLE_THREAD;
	}
}

/* Once this has returned, the CPU writes no more in the sums of the interval that has ended. */
static void take_snapshot(struct cpu_snapshot *snapshot, const struct traced_cpu *cpu, uint64_t end)
{
	uint64_t overwritten;

	for (int tries = 0; program_retry_read(tries); tries++) {
		uint32_t seq = READ_ONCE(cpu->seq);
		bool moved_on = READ_ONCE(cpu->interval_start) == end;

		atomic_thread_fence(memory_order_acquire);
		snapshot->moment = moved_on ? cpu->at_start : cpu->now;
		atomic_thread_fence(memory_order_acquire);
		if (moved_on || (!(seq & 1) && seq == READ_ONCE(cpu->seq)))
			break;
	}
	memcpy(snapshot->turns, cpu->turns, sizeof(snapshot->turns));
	atomic_thread_fence(memory_order_acquire);
	overwritten = READ_ONCE(cpu->now.nr_turns) + 1 - snapshot->moment.nr_turns;
	for (uint64_t i = 0; i < MIN(overwritten, NR_TURNS); i++)
		snapshot->turns[(snapshot->moment.nr_turns + i) % NR_TURNS].ns = 0;
}

static struct cpu_stats *stats_of(const struct closing *closing, int cpu)
{
	return &closing->reader->cpus[cpu].stats[STATS_OF(closing->from)];
}

static void read_stats(const struct closing *closing, const struct cpu_stats *stats)
{
	struct thread_keys *keys = &closing->reader->keys;

	for_each_entry(row, stats->rows)
		read_row(keys, row);
	for_each_entry(stall, stats->stalls)
		if (stall->ns)
			read_stall(keys, stall, false);
}

/* Returns whether some threads' rows lost even their names. */
static bool read_spill(const struct closing *closing)
{
	struct thread_reader *reader = closing->reader;
	struct spill *spill = &reader->spills[STATS_OF(closing->from)];
	bool overflowed = spill->overflowed;

	if (!spill->nr_rows)
		return false;
	for_each_entry(row, spill->rows)
		read_row(&reader->keys, row);
	for_each_entry(rows, spill->unnamed)
		for_each_entry(row, *rows)
			read_row(&reader->keys, row);
	for_each_watched(cpu, reader)
		cpuset_add(&reader->keys.table->allowed, cpu);
	memset(spill, 0, sizeof(*spill));
	return overflowed;
}

/* What a core's CPUs have booked beyond the interval, they have booked twice. */
static void allow_for_lock_timeouts(const struct closing *closing, const uint64_t *open_ns)
{
	struct thread_table *table = closing->reader->keys.table;

	for_each_watched(cpu, closing->reader) {
		const struct cpu_stats *own = stats_of(closing, cpu);
		const struct cpu_stats *other = stats_of(closing,
							 (int)closing->reader->cpus[cpu].sibling);
		double twice_ns = growth(closing->to - closing->from,
					 own->booked_ns + other->booked_ns + open_ns[cpu]);

		if (!(own->lock_timeouts + other->lock_timeouts) || !twice_ns)
			continue;
		table_merge(table);
		for (struct thread_row *row = table->rows; row < table->rows + table->nr_rows;
		     row++)
			if (row->cpu == cpu &&
			    (row->state == THREAD_RUNNING || row->state == THREAD_INTERRUPTED))
				row->ns.min = greater(row->ns.min - twice_ns, 0);
	}
}

/*
 * An entry that has been idle is first hidden, and freed only at a later call, if no event that had
 * already found it has brought it back.
 */
static void take_back(const struct closing *closing, uint32_t index)
{
	struct traced_thread *thread = &closing->reader->keys.state->threads[index];
	uint64_t exited_at = closing->reader->keys.details[index].exited_at;
	uint64_t task = READ_ONCE(thread->task), seen = READ_ONCE(thread->interval_start);

	if (exited_at ? exited_at >= closing->to : seen >= closing->from || thread->wait.since)
		return;
	if (!task) {
		WRITE_ONCE(thread->interval_start, FOREVER);
		WRITE_ONCE(closing->reader->keys.details[index].exited_at, 0);
		__sync_fetch_and_sub(&thread->claims, 1);
		return;
	}
	__atomic_store_n(&thread->task, 0, __ATOMIC_SEQ_CST);
	if (READ_ONCE(thread->interval_start) != seen)
		WRITE_ONCE(thread->task, task);
}

#define for_each_claimed(index, reader)                                         \
	for (uint32_t index = NR_RESERVED_THREADS; index < NR_THREADS; index++) \
		if (READ_ONCE((reader)->keys.state->threads[index].claims))

static void book_what_is_open(const struct closing *closing, uint64_t *open_ns)
{
	for_each_watched(cpu, closing->reader)
		open_ns[cpu] = book_open_segment(closing, cpu);
	for_each_claimed(index, closing->reader)
		book_open_wait(closing, index);
}

static void make_room(const struct closing *closing)
{
	size_t claimed = 0;

	for_each_claimed(index, closing->reader)
		claimed++;
	if (claimed < RECLAIM_THREADS)
		return;
	for_each_claimed(index, closing->reader)
		take_back(closing, index);
}

uint64_t thread_reader_read(struct thread_reader *reader, struct workload_time *workload)
{
	struct thread_tracer_state *state = reader->keys.state;
	struct closing closing = { reader, state->interval_start,
				   .cpus = must_calloc(reader->nr_cpus, sizeof(*closing.cpus)) };
	uint64_t boot_ticks = start_ticks(reader->keys.root,
					  reader->start_interval(reader).boot_ns);
	uint64_t *open_ns = must_calloc(reader->nr_cpus, sizeof(*open_ns));
	struct thread_table *table = &workload->times;
	bool overflowed;

	atomic_thread_fence(memory_order_seq_cst);
	/* A CPU that is not watched may have moved a waiting thread, and booked that. */
	closing.to = state->interval_start;
	for (int cpu = 0; cpu < reader->nr_cpus; cpu++)
		take_snapshot(&closing.cpus[cpu], &reader->cpus[cpu], closing.to);

	keys_begin(&reader->keys, table);
	book_what_is_open(&closing, open_ns);
	for (int cpu = 0; cpu < reader->nr_cpus; cpu++)
		if (stats_of(&closing, cpu)->used)
			read_stats(&closing, stats_of(&closing, cpu));
	overflowed = read_spill(&closing);
	keys_drop_unselected(&reader->keys);
	allow_for_lock_timeouts(&closing, open_ns);
	for (int cpu = 0; cpu < reader->nr_cpus; cpu++) {
		workload->lock_timeouts += stats_of(&closing, cpu)->lock_timeouts;
		if (stats_of(&closing, cpu)->used)
			memset(stats_of(&closing, cpu), 0, sizeof(struct cpu_stats));
	}
	make_room(&closing);

	table_bound_unnamed(table, (double)(closing.to - closing.from), boot_ticks);
	for (size_t i = 0; overflowed && i < table->nr_actors; i++)
		table->actors[i].unnamed = table->unnamed;
	merge_and_cap(table);
	workload->has_stalls = true;
	workload->lost_waits = READ_ONCE(state->lost_waits) - reader->lost_waits;
	reader->lost_waits += workload->lost_waits;
	free(open_ns);
	free(closing.cpus);
	return closing.to;
}
