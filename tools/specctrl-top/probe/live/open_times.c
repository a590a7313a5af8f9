// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/open_times.h"

#include <stdatomic.h>

#include "probe/live/stall_reader.h"
#include "thread_turns.h"

void read_row(struct thread_keys *keys, const struct traced_row *traced)
{
	static const enum thread_state states[NR_ROW_STATES] = {
		[ROW_RUNNING] = THREAD_RUNNING,	  [ROW_INTERRUPTED] = THREAD_INTERRUPTED,
		[ROW_RUNNABLE] = THREAD_RUNNABLE, [ROW_THROTTLED] = THREAD_THROTTLED,
		[ROW_STALLED] = THREAD_STALLED,
	};
	uint64_t key = traced->key;
	struct thread_row row = {
		.state = states[ROW_STATE(key)],
		.cpu = ROW_CPU(key) == ROW_ANY_CPU ? ANY_CPU : (int)ROW_CPU(key),
		.ns = span_exactly((double)traced->ns),
		.count = traced->count,
		.longest_ns = (double)traced->longest_ns,
	};

	if (!traced->ns && !traced->longest_ns)
		return;
	row.who = keys_actor(keys, keys->state->threads[ROW_THREAD(key)].key);
	row.other = keys_actor(keys, ROW_OTHER(key));
	if (row.state == THREAD_STALLED)
		row.detail = (int)(keys->state->stall_lengths_ns[KEY_ID(key)] / NSEC_PER_USEC);
	table_add_row(keys->table, row);
}

static void book(const struct closing *closing, uint64_t key, uint64_t ns, uint64_t longest_ns)
{
	if (ns)
		read_row(&closing->reader->keys, &(struct traced_row){ key, ns, longest_ns });
}

static struct turn_cursor turns_of(const struct closing *closing, uint32_t cpu)
{
	return turns_until(closing->cpus[cpu].turns, &closing->cpus[cpu].moment, closing->to);
}

/* One that goes on is counted only once it has ended. */
static void book_stall(const struct closing *closing, struct traced_stall *stall, bool goes_on)
{
	struct thread_keys *keys = &closing->reader->keys;
	uint32_t class = KEY(KEY_LENGTH, stall_class(keys->state->stall_lengths_ns, stall->ns));
	uint32_t sibling = closing->reader->cpus[stall->cpu].sibling;

	if (!stall->ns)
		return;
	read_row(keys, &(struct traced_row){ ROW_KEY(stall->thread, ROW_STALLED, class, stall->cpu),
					     goes_on ? 0 : stall->ns, stall->ns, !goes_on });
	stall->sibling_lag_ns = ns_between(stall->since + stall->ns, closing->to);
	if (sibling != stall->cpu)
		copy_turns(stall->sibling_turns, NR_SIBLING_TURNS, turns_of(closing, sibling),
			   closing->to - stall->since);
	read_stall(keys, stall, goes_on);
}

static void book_irq_stall(const struct closing *closing, int cpu, const struct irq_stall *irqs,
			   bool goes_on)
{
	struct traced_stall stall = { irqs->since, irqs->until - irqs->since,
				      closing->cpus[cpu].moment.context.thread, cpu };

	irq_stall_turns(stall.early, irqs);
	book_stall(closing, &stall, goes_on);
}

/* The tracer sees that interrupts have stopped only at its next event, which may be far off. */
static void book_open_irqs(const struct closing *closing, int cpu)
{
	const struct cpu_moment *moment = &closing->cpus[cpu].moment;
	struct irq_stall irqs = moment->irq_stall;
	bool in_irq = is_interrupted(moment->context) && moment->since < closing->to;

	if (irqs.until && !(in_irq && irq_stall_reaches(&irqs, moment->since))) {
		if (!irq_stall_was_over_by(&irqs, closing->from))
			book_irq_stall(closing, cpu, &irqs,
				       !irq_stall_was_over_by(&irqs, closing->to));
		irqs.until = 0;
	}
	if (!in_irq)
		return;
	irq_stall_add(&irqs, moment->context.activity, moment->since, closing->to);
	book_irq_stall(closing, cpu, &irqs, true);
}

uint64_t book_open_segment(const struct closing *closing, int cpu)
{
	struct thread_reader *reader = closing->reader;
	int sibling = (int)reader->cpus[cpu].sibling;
	const struct cpu_moment *own = &closing->cpus[cpu].moment;
	const struct cpu_moment *other = &closing->cpus[sibling].moment;
	uint64_t since = later_of(later_of(own->since, other->since), closing->from), ns;
	uint32_t key = own->context.thread, beside = sibling == cpu ? 0 : other->context.activity;
	const struct traced_thread *thread = &reader->keys.state->threads[THREAD_INDEX(key)];

	/* No tracepoint tells of a new policy, or of a new name for the thread's process. */
	if (THREAD_INDEX(key) >= NR_RESERVED_THREADS)
		reader->describe(reader, key);
	ns = selected_ns(thread, since, closing->to);
	book(closing, ROW_KEY(key, ROW_RUNNING, beside, cpu), ns, 0);
	if (is_interrupted(own->context))
		book(closing, ROW_KEY(key, ROW_INTERRUPTED, own->context.activity, cpu), ns, 0);
	if (thread->selected_until == FOREVER)
		book_open_irqs(closing, cpu);
	return ns_between(since, closing->to);
}

static void book_turns(const struct closing *closing, const struct traced_thread *thread,
		       const struct wait *wait, struct wait_split split)
{
	uint64_t left_ns = selected_ns(thread, later_of(wait->since, closing->from), closing->to);
	struct turn_cursor cursor = turns_of(closing, wait->cpu);
	struct turn turn = cursor.open;

	for (int i = 0; left_ns; i++) {
		uint64_t ns = i < NR_TURNS ? MIN(turn.ns, left_ns) : left_ns;
		struct cpu_context unnamed = { UNNAMED_THREAD, UNNAMED_THREAD | KEY_REALTIME };
		struct behind behind = wait_behind(&split, i < NR_TURNS ? turn.context : unnamed,
						   ns,
						   closing->reader->keys.state->has_fair_server);

		book(closing, ROW_KEY(thread->key, ROW_THROTTLED, behind.budget, wait->cpu),
		     behind.throttled_ns, closing->to - wait->began);
		book(closing, ROW_KEY(thread->key, ROW_RUNNABLE, behind.rival, wait->cpu),
		     ns - behind.throttled_ns, closing->to - wait->began);
		left_ns -= ns;
		turn = turn_before(&cursor);
	}
}

/*
 * The tracer never books the part of a wait that lies before its interval. Before it ends or moves
 * such a wait it leaves a copy, so we find the wait itself or else that copy, and book it once.
 */
static bool find_open_wait(const struct closing *closing, uint32_t index, struct wait *wait,
			   struct wait_split *split)
{
	struct thread_reader *reader = closing->reader;
	struct traced_thread *thread = &reader->keys.state->threads[index];
	const struct thread_details *details = &reader->keys.details[index];
	struct thread_answer answer = {};
	bool is_open;

	*wait = thread->wait;
	is_open = wait->since && wait->since < closing->to;
	if (is_open)
		answer = reader->describe(reader, index);
	atomic_thread_fence(memory_order_acquire);
	if (READ_ONCE(details->open_at) == closing->to) {
		atomic_thread_fence(memory_order_acquire);
		*wait = details->was_open;
		*split = details->rest;
		return true;
	}
	*split = split_wait(wait, thread->key, closing->to, answer.throttled_ns);
	if (is_open && !answer.waiting)
		__sync_bool_compare_and_swap(&thread->wait.since, wait->since, 0);
	return is_open && answer.waiting;
}

void book_open_wait(const struct closing *closing, uint32_t index)
{
	const struct thread_keys *keys = &closing->reader->keys;
	const struct traced_thread *thread = &keys->state->threads[index];
	struct traced_stall stall;
	struct wait_split split;
	struct wait wait;

	if (!find_open_wait(closing, index, &wait, &split) ||
	    wait.cpu >= (uint32_t)closing->reader->nr_cpus)
		return;
	/* The search for waiting threads at the start may have met one that was just being run. */
	if (KEY_ID(closing->cpus[wait.cpu].moment.context.thread) == KEY_ID(thread->key))
		return;
	book_turns(closing, thread, &wait, split);
	if (thread->selected_until < closing->to)
		return;
	stall = (struct traced_stall){ wait.stalled_since,
				       ns_between(wait.stalled_since, closing->to), thread->key,
				       wait.cpu };
	describe_wait(&stall, &wait, keys->details[index].early, closing->to, split,
		      turns_of(closing, wait.cpu));
	book_stall(closing, &stall, true);
}
