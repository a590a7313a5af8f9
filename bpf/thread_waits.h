/* SPDX-License-Identifier: GPL-2.0-only */
/* The thread tracer's waits and stalls: beginning one, moving it to another CPU, and booking it. */
#ifndef THREAD_WAITS_H
#define THREAD_WAITS_H

#include "thread_rows.h"

/* The caller has set the wait's throttle clock. */
static __always_inline void wait_begin(struct traced_thread *thread, __u32 number, __u64 now,
				       __u32 woken_behind)
{
	thread->wait.began = now;
	thread->wait.stalled_since = now;
	thread->wait.cpu = number;
	thread->wait.woken_behind = woken_behind;
	asm volatile("" ::: "memory");
	WRITE_ONCE(thread->wait.since, now);
}

/* A wait that does not begin with a switch does so in the middle of a turn. Returns its thread. */
static __always_inline __u32 wait_joins(struct traced_cpu *cpu)
{
	WRITE_ONCE(cpu->wait_began, 1);
	return READ_ONCE(cpu->now.context.thread);
}

GLOBAL int find_least_stall(__u32 writer, __u64 interval_start)
{
	struct traced_cpu *cpu = traced_cpu(writer);
	struct cpu_stats *stats;

	if (!cpu)
		return 0;
	stats = &cpu->stats[STATS_OF(interval_start)];
	stats->least_stall = 0;
	stats->least_stall_ns = stats->stalls[0].ns;
	for (__u32 i = 1; i < NR_STALLS; i++) {
		if (stats->stalls[i].ns < READ_ONCE(stats->least_stall_ns)) {
			WRITE_ONCE(stats->least_stall_ns, stats->stalls[i].ns);
			WRITE_ONCE(stats->least_stall, i);
		}
	}
	return 0;
}

/*
 * Counts a stall that has ended. If it is among the writer's longest, this returns the place of the
 * least, with the sibling's turns in it, for the caller to add the rest.
 */
static __always_inline struct traced_stall *count_stall(__u32 writer, __u32 number,
							struct traced_thread *thread, __u64 since,
							__u64 until)
{
	struct traced_cpu *own = traced_cpu(writer), *cpu = traced_cpu(number), *sibling;
	__u64 interval_start = own ? own->interval_start : tracer.interval_start;
	__u64 ns = ns_between(since, until), place;
	struct traced_stall *stall;
	struct cpu_stats *stats;

	if (!cpu || !ns)
		return 0;
	if (ns > thread->notable_stall_ns) {
		__u32 class = KEY(KEY_LENGTH, stall_class(tracer.stall_lengths_ns, ns));

		thread->notable_stall_ns = least_of(ns, tracer.stall_lengths_ns[1] - 1);
		add_row_slowly(writer, interval_start,
			       ROW_KEY(thread->key, ROW_STALLED, class, number), ns, ns);
	}
	if (!own)
		return 0;
	stats = &own->stats[STATS_OF(interval_start)];
	place = stats->least_stall;
	if (ns <= stats->least_stall_ns || place >= NR_STALLS)
		return 0;
	stats->used = 1;
	stall = &stats->stalls[place];
	stall->since = since;
	stall->ns = ns;
	stall->thread = thread->key;
	stall->cpu = number;
	stall->sibling_lag_ns = 0;
	stall->sibling_turns[0] = (struct turn){};
	find_least_stall(writer, interval_start);

	sibling = cpu->sibling == number ? 0 : traced_cpu(cpu->sibling);
	if (sibling) {
		__u64 now = later_of(sibling->now.since, until);

		stall->sibling_lag_ns = now - until;
		copy_turns(stall->sibling_turns, NR_SIBLING_TURNS,
			   turns_until(sibling->turns, &sibling->now, now), now - since);
	}
	return stall;
}

static __always_inline int stall_is_notable(const struct event *event,
					    const struct traced_thread *thread, __u64 ns)
{
	return ns > thread->notable_stall_ns || ns > event->stats->least_stall_ns;
}

GLOBAL int book_irq_stall(__u32 number, __u32 key)
{
	struct traced_cpu *cpu = traced_cpu(number);
	struct traced_stall *stall;
	struct irq_stall *irqs;

	if (!cpu)
		return 0;
	irqs = &cpu->now.irq_stall;
	stall = count_stall(number, number, thread_of(key), irqs->since, irqs->until);
	if (stall) {
		irq_stall_turns(stall->early, irqs);
		stall->wait_ns = 0;
	}
	return 0;
}

static __always_inline void irq_stall_end(const struct event *event, __u32 key)
{
	struct irq_stall *irqs = &event->cpu->now.irq_stall;

	if (stall_is_notable(event, thread_of(key), irqs->until - irqs->since) &&
	    !irq_stall_was_over_by(irqs, event->interval_start))
		book_irq_stall(event->number, key);
	irqs->until = 0;
}

/* Interrupts that lead straight to a preemption are a part of its stall. */
GLOBAL int wait_follows_irqs(__u32 number, __u32 key)
{
	struct thread_details *details = details_of(key);
	struct traced_cpu *cpu = traced_cpu(number);
	struct wait *wait = &thread_of(key)->wait;
	struct irq_stall *irqs;

	if (!cpu || !details)
		return 0;
	irqs = &cpu->now.irq_stall;
	irq_stall_turns(details->early, irqs);
	details->early[!!irqs->softirq.ns].ns += ns_between(irqs->until, wait->since);
	wait->stalled_since = irqs->since;
	irqs->until = 0;
	return 0;
}

GLOBAL int book_wait_stall(__u32 writer, __u32 key, __u64 now, __u64 throttled_ns)
{
	struct traced_thread *thread = thread_of(key);
	struct thread_details *details = details_of(key);
	struct traced_cpu *cpu = traced_cpu(thread->wait.cpu);
	const struct wait *wait = &thread->wait;
	struct traced_stall *stall;

	if (!cpu || !details)
		return 0;
	stall = count_stall(writer, wait->cpu, thread, wait->stalled_since, now);
	if (!stall)
		return 0;
	describe_wait(stall, wait, details->early, now, split_wait(wait, key, now, throttled_ns),
		      turns_until(cpu->turns, &cpu->now, now));
	return 0;
}

/* Books @ns of a wait, in which the CPU had the thread @on_cpu, and was at @activity. */
GLOBAL int book_turn(__u32 writer, __u32 key, __u32 activity, __u32 on_cpu, __u64 ns)
{
	struct thread_details *details = details_of(key);
	struct wait_walk *walk;
	struct behind behind;
	__u32 number;

	if (!details)
		return 0;
	walk = &details->walk;
	number = thread_of(key)->wait.cpu;
	behind = wait_behind(&walk->split, (struct cpu_context){ activity, on_cpu }, ns,
			     tracer.has_fair_server);
	if (behind.throttled_ns)
		add_row_slowly(writer, walk->interval_start,
			       ROW_KEY(key, ROW_THROTTLED, behind.budget, number),
			       behind.throttled_ns, walk->whole_ns);
	if (behind.throttled_ns < ns)
		add_row_slowly(writer, walk->interval_start,
			       ROW_KEY(key, ROW_RUNNABLE, behind.rival, number),
			       ns - behind.throttled_ns, walk->whole_ns);

	if (2 * behind.throttled_ns > ns)
		behind.rival = behind.budget;
	if (behind.rival == walk->main.context.activity)
		walk->main.ns += ns;
	else if (ns > walk->main.ns)
		walk->main = (struct turn){ { behind.rival }, ns };
	return 0;
}

/*
 * Books the part of a wait that is in this interval, by the turns of its CPU. If the wait is older,
 * the reader has booked the rest, or will find what it needs for that in the details.
 */
GLOBAL int book_wait(__u32 writer, __u32 key, __u64 now, __u64 interval_start, __u64 throttled_ns)
{
	struct traced_thread *thread = thread_of(key);
	struct thread_details *details = details_of(key);
	struct traced_cpu *cpu = traced_cpu(thread->wait.cpu);
	const struct wait *wait = &thread->wait;
	struct turn_cursor cursor;
	struct turn turn;
	__u64 left_ns;

	if (!cpu || !details)
		return 0;
	details->walk = (struct wait_walk){ split_wait(wait, key, now, throttled_ns),
					    interval_start, ns_between(wait->began, now) };
	left_ns = selected_ns(thread, later_of(wait->since, interval_start), now);
	cursor = turns_until(cpu->turns, &cpu->now, now);
	turn = cursor.open;
	for (__u32 i = 0; left_ns && i < NR_TURNS; i++) {
		__u64 ns = least_of(turn.ns, left_ns);

		if (ns)
			book_turn(writer, key, turn.context.activity, turn.context.thread, ns);
		left_ns -= ns;
		turn = turn_before(&cursor);
	}
	if (left_ns)
		book_turn(writer, key, UNNAMED_THREAD, UNNAMED_THREAD | KEY_REALTIME, left_ns);

	if (wait->since < interval_start) {
		details->was_open = *wait;
		details->rest = details->walk.split;
		asm volatile("" ::: "memory");
		WRITE_ONCE(details->open_at, interval_start);
	}
	return 0;
}

/* Ends the wait of a thread that has just been switched in, after the turn @last. */
static __always_inline void wait_end(const struct event *event, struct traced_thread *thread,
				     struct turn last, __u64 throttled_ns)
{
	const struct wait *wait = &thread->wait;
	__u64 ns = event->now - wait->since;

	/* Most waits are behind one thread alone, and it pays not to walk the ring for those. */
	if (ns <= last.ns && !throttled_ns && wait->since == wait->began &&
	    wait->since >= later_of(event->interval_start, thread->selected_from) &&
	    thread->selected_until == FOREVER && !(thread->key & KEY_REALTIME))
		add_row(event,
			ROW_KEY(thread->key, ROW_RUNNABLE, last.context.activity, event->number),
			ns, ns);
	else
		book_wait(event->number, thread->key, event->now, event->interval_start,
			  throttled_ns);
	if (stall_is_notable(event, thread, event->now - wait->stalled_since))
		book_wait_stall(event->number, thread->key, event->now, throttled_ns);
	asm volatile("" ::: "memory");
	WRITE_ONCE(thread->wait.since, 0);
}

/* A stall keeps, of each CPU that it has left, whoever had that for longest. */
static __always_inline void keep_early_turn(struct thread_details *details, const struct wait *wait)
{
	if (wait->stalled_since == wait->since)
		__builtin_memset(details->early, 0, sizeof(details->early));
	for (__u32 i = NR_IRQ_TURNS; i < NR_EARLY_TURNS; i++) {
		if (!details->early[i].ns) {
			details->early[i] = details->walk.main;
			return;
		}
	}
}

/* Moves a wait to CPU @number. If that is not watched, then the wait ends for us. */
static __always_inline void wait_migrate(__u32 writer, struct traced_thread *thread, __u32 number,
					 __u64 now, __u64 interval_start, __u64 throttled_ns)
{
	struct thread_details *details = details_of(thread->key);
	struct traced_cpu *to = traced_cpu(number);
	struct wait *wait = &thread->wait;

	if (!to || !details)
		return;
	book_wait(writer, thread->key, now, interval_start, throttled_ns);
	if (!to->watched) {
		book_wait_stall(writer, thread->key, now, throttled_ns);
		now = 0;
	}
	keep_early_turn(details, wait);
	WRITE_ONCE(wait->since, now);
	asm volatile("" ::: "memory");
	wait->cpu = number;
	wait->woken_behind = wait_joins(to);
}

#endif
