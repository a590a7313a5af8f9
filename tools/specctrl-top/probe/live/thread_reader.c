// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/thread_reader.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"
#include "probe/live/program.h"

#define for_each_watched(cpu, reader)                     \
	for (int cpu = 0; cpu < (reader)->nr_cpus; cpu++) \
		if ((reader)->slots[cpu].watched)

/* Once this has returned, the CPU writes no more in the books from before the cut. */
static struct slot_moment moment_at_cut(const struct thread_slot *slot, uint64_t cut)
{
	struct slot_moment moment = {};

	for (int tries = 0; program_retry_read(tries); tries++) {
		uint32_t seq = READ_ONCE(slot->seq);
		bool moved_on = READ_ONCE(slot->cut) == cut;

		atomic_thread_fence(memory_order_acquire);
		moment = moved_on ? slot->at_cut : slot->now;
		atomic_thread_fence(memory_order_acquire);
		if (!(seq & 1) && seq == READ_ONCE(slot->seq))
			break;
	}
	moment.doing = doing_by_alias(moment.doing, slot->alias);
	return moment;
}

static struct thread_books *books_of(const struct thread_reader *reader, int cpu, uint64_t cut)
{
	return &reader->books[2 * cpu + CUT_BOOKS(cut)];
}

/* The first event after the cut books only what follows it. */
static void book_open_stretches(struct thread_reader *reader, const struct slot_moment *moments,
				uint64_t from, uint64_t to)
{
	for_each_watched(cpu, reader) {
		int sibling = (int)reader->slots[cpu].sibling;
		uint64_t since = later_of(later_of(moments[cpu].since, moments[sibling].since),
					  from);
		struct stretch stretch = { moments[cpu].doing, .ns = to - since };

		if (sibling != cpu)
			stretch.sibling = moments[sibling].doing;
		if (cpu <= sibling && since < to)
			books_add_stretch(books_of(reader, cpu, from), &stretch);
	}
}

/*
 * A thread that never switches may have been renamed by another, or moved to another cgroup, or
 * have found no room for its name. From this cut on, it is booked as what it is now.
 */
static void name_running_thread(struct thread_reader *reader, struct thread_slot *slot,
				uint64_t now)
{
	uint32_t key = READ_ONCE(slot->now.doing.thread);
	struct thread_answer answer;
	uint64_t alias = 0;

	if (KEY_ID(key)) {
		reader->describe(reader, READ_ONCE(slot->task), &answer);
		if (KEY_WHO(answer.name.key) == KEY_WHO(key)) {
			keys_learn(&reader->keys, &answer.name, now);
			alias = (uint64_t)key << 32 | answer.name.key;
		}
	}
	WRITE_ONCE(slot->alias, alias);
}

static void add(struct thread_reader *reader, uint32_t victim, int cpu, enum thread_state state,
		int actor, uint64_t ns, uint64_t longest_ns)
{
	uint32_t key = KEY(KEY_THREAD, victim & (ROW_OWN - 1));

	if (ns)
		table_add_row(reader->keys.times,
			      (struct thread_row){ keys_actor(&reader->keys, key), state, actor,
						   cpu, span_exactly((double)ns),
						   .longest_ns = (double)longest_ns });
}

static void add_row(struct thread_reader *reader, int cpu, uint32_t victim, uint32_t activity,
		    uint64_t ns)
{
	if (ns)
		add(reader, victim, victim & ROW_ON_SIBLING ? (int)reader->slots[cpu].sibling : cpu,
		    victim & ROW_OWN ? THREAD_INTERRUPTED : THREAD_RUNNING,
		    keys_actor(&reader->keys, activity), ns, 0);
}

static void add_waits(struct thread_reader *reader, uint32_t key, int cpu,
		      const struct wait_sums *sums)
{
	add(reader, key, cpu, THREAD_RUNNABLE, NO_ACTOR, sums->waited_ns - sums->throttled_ns,
	    sums->longest_ns);
	if (sums->throttled_ns)
		add(reader, key, cpu, THREAD_THROTTLED,
		    table_add_actor(reader->keys.times, &(struct actor){ ACTOR_QUOTA }),
		    sums->throttled_ns, sums->longest_ns);
}

static void read_books(struct thread_reader *reader, int cpu, struct thread_books *books)
{
	for_each_entry(row, books->plain_rows)
		add_row(reader, cpu, row->key >> 32, row->key, row->ns);
	for_each_entry(row, books->neighbour_rows)
		add_row(reader, cpu, row->key >> 32, row->key, row->ns);
	for (uint32_t flags = 0; flags < 4; flags++)
		for (uint32_t plain = 0; plain <= PLAIN_BUSY; plain++)
			add_row(reader, cpu, flags * ROW_OWN | ROW_UNNAMED,
				plain == PLAIN_BUSY ? KEY_OTHER_BUSY :
				plain == PLAIN_NONE ? KEY(KEY_NONE, 0) :
						      KEY(KEY_IDLE, plain),
				books->unnamed_ns[flags][plain]);

	for_each_entry(thread, books->threads)
		add_waits(reader, thread->name.key, cpu, &thread->waits);
	add_waits(reader, ROW_UNNAMED, cpu, &books->unnamed_waits);
	memset(books, 0, sizeof(*books));
}

/* A thread that is starved would otherwise show nothing until it had run again. */
static void book_open_wait(struct thread_reader *reader, struct thread_wait *wait, uint64_t from,
			   uint64_t to)
{
	uint32_t kernel_tid = READ_ONCE(wait->kernel_tid);
	uint64_t since = READ_ONCE(wait->since);
	struct thread_answer answer;
	struct wait_sums sums;

	if (!kernel_tid || since >= to)
		return;
	reader->describe(reader, READ_ONCE(wait->task), &answer);
	if (KEY_ID(answer.name.key) != kernel_tid || !answer.waiting ||
	    answer.cpu >= (uint32_t)reader->nr_cpus)
		return;

	/* If it has ended by now, then the tracer has booked it. */
	__atomic_store_n(&wait->booked_until, to, __ATOMIC_SEQ_CST);
	if (READ_ONCE(wait->kernel_tid) != kernel_tid || READ_ONCE(wait->since) != since ||
	    !(answer.name.key & KEY_SELECTED) || !reader->slots[answer.cpu].watched)
		return;

	sums = (struct wait_sums){ .waited_ns = to - later_of(since, from),
				   .longest_ns = to - since };
	if (answer.throttled)
		sums.throttled_ns = sums.waited_ns;
	wait->booked_throttled_ns += sums.throttled_ns;
	keys_learn(&reader->keys, &answer.name, to);
	add_waits(reader, answer.name.key, (int)answer.cpu, &sums);
}

void thread_reader_cut(struct thread_reader *reader, uint64_t now, struct thread_table *times)
{
	struct slot_moment *moments = must_calloc(reader->nr_cpus, sizeof(*moments));
	uint64_t from = *reader->cut, to = now + (CUT_BOOKS(now) == CUT_BOOKS(from));

	__atomic_store_n(reader->cut, to, __ATOMIC_SEQ_CST);
	for_each_watched(cpu, reader)
		moments[cpu] = moment_at_cut(&reader->slots[cpu], to);
	book_open_stretches(reader, moments, from, to);

	keys_begin(&reader->keys, times);
	for_each_watched(cpu, reader) {
		const struct thread_books *books = books_of(reader, cpu, from);

		for (int i = 0; books->used && i < ARRAY_SIZE(books->threads); i++)
			if (books->threads[i].name.key)
				keys_learn(&reader->keys, &books->threads[i].name,
					   books->threads[i].named_at);
		name_running_thread(reader, &reader->slots[cpu], to);
		keys_keep(&reader->keys, moments[cpu].doing.thread);
	}
	for (int i = 0; i < NR_WAITS; i++)
		book_open_wait(reader, &reader->waits[i], from, to);
	for_each_watched(cpu, reader)
		if (books_of(reader, cpu, from)->used)
			read_books(reader, cpu, books_of(reader, cpu, from));
	free(moments);
}
