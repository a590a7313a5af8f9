/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the thread tracer and its reader both work out from a CPU's turns: what a wait was behind,
 * and when interrupts make a stall.
 */
#ifndef THREAD_TURNS_H
#define THREAD_TURNS_H

#include "thread_data.h"

static __always_inline __u64 later_of(__u64 a, __u64 b)
{
	return a > b ? a : b;
}

static __always_inline __u64 least_of(__u64 a, __u64 b)
{
	return a < b ? a : b;
}

static __always_inline __u64 ns_between(__u64 from, __u64 to)
{
	return to > from ? to - from : 0;
}

/* How much of a time a thread was of the workload. */
static __always_inline __u64 selected_ns(const struct traced_thread *thread, __u64 from, __u64 to)
{
	return ns_between(later_of(from, thread->selected_from),
			  least_of(to, thread->selected_until));
}

/* Serving softirqs is what ksoftirqd and its like are for. */
static __always_inline int is_interrupted(struct cpu_context context)
{
	return KEY_IS_IRQ(context.activity) &&
	       !(context.thread & KEY_KTHREAD && KEY_KIND(context.activity) == KEY_SOFTIRQ);
}

/* The last turns of a CPU, from its present one back. */
struct turn_cursor {
	const struct turn *ring;
	__u64 next; /* counts down */
	struct turn open;
};

static __always_inline struct turn_cursor turns_until(const struct turn *ring,
						      const struct cpu_moment *moment, __u64 now)
{
	return (struct turn_cursor){ ring,
				     moment->nr_turns,
				     { moment->context, ns_between(moment->since, now) } };
}

static __always_inline struct turn turn_before(struct turn_cursor *cursor)
{
	return cursor->ring[--cursor->next % NR_TURNS];
}

/* Copies enough turns to cover @ns with whole groups, if there is room. */
static __always_inline void copy_turns(struct turn *to, __u64 room, struct turn_cursor cursor,
				       __u64 ns)
{
	__u64 covered = cursor.open.ns;

	to[0] = cursor.open;
	for (__u64 i = 1; i < room; i++) {
		to[i] = turn_before(&cursor);
		if (covered >= ns && to[i].context.thread & TURN_ENDS_GROUP) {
			to[i].ns = 0;
			break;
		}
		covered += to[i].ns;
	}
}

/*
 * The kernel adds to the throttle clock when a throttling ends, so @throttled_ns may take in time
 * from before the wait.
 */
static __always_inline struct wait_split split_wait(const struct wait *wait, __u32 thread,
						    __u64 now, __u64 throttled_ns)
{
	__u64 ns = ns_between(wait->since, now);

	throttled_ns = least_of(throttled_ns, ns);
	return (struct wait_split){ throttled_ns, ns - throttled_ns, thread & KEY_REALTIME,
				    wait->woken_behind };
}

/* What a thread was behind for one turn: first a budget, if at all, and then a rival. */
struct behind {
	__u32 budget, rival;
	__u64 throttled_ns;
};

/*
 * Only a spent budget lets an ordinary thread, or none, run ahead of a real-time one. For a quota
 * the kernel tells how long, and not when. That is first the time in which the CPU had nothing to
 * do, and then the earliest, as the wait for the CPU comes after.
 */
static __always_inline struct behind wait_behind(struct wait_split *split,
						 struct cpu_context context, __u64 ns,
						 __u32 has_fair_server)
{
	__u32 thread = context.thread & ~TURN_ENDS_GROUP;
	struct behind behind = { KEY(KEY_QUOTA, 0), context.activity };

	if (thread == IDLE_THREAD && !KEY_IS_IRQ(context.activity))
		behind.rival = IDLE_THREAD;
	if (split->realtime) {
		behind.budget = has_fair_server && thread != IDLE_THREAD ?
					KEY_AS(KEY_FAIR_SERVER, thread) :
					KEY(KEY_RT_BUDGET, 0);
		if (!(thread & KEY_REALTIME) && thread != split->woken_behind)
			behind.throttled_ns = ns;
		return behind;
	}
	behind.throttled_ns = least_of(thread == IDLE_THREAD ? ns :
							       ns_between(split->runnable_ns, ns),
				       split->throttled_ns);
	split->throttled_ns -= behind.throttled_ns;
	split->runnable_ns = ns_between(ns - behind.throttled_ns, split->runnable_ns);
	return behind;
}

/*
 * The kernel takes a moment to get from one handler to the next, or to the scheduler. Gaps that are
 * short, and a small part of the whole, do not end a stall.
 */
#define LONGEST_GAP_NS 50000
#define GAPS_PER_STALL 8

static __always_inline int irq_stall_reaches(const struct irq_stall *stall, __u64 time)
{
	__u64 gap = time - stall->until;

	return gap <= LONGEST_GAP_NS &&
	       (stall->gaps_ns + gap) * GAPS_PER_STALL <= stall->until - stall->since;
}

/* Takes in an interrupt, and the gap before it unless the stall begins with it. */
static __always_inline void irq_stall_add(struct irq_stall *stall, __u32 irq, __u64 from, __u64 to)
{
	struct turn *turn = KEY_KIND(irq) == KEY_SOFTIRQ ? &stall->softirq : &stall->hardirq;

	if (!stall->until)
		*stall = (struct irq_stall){ from, from };
	stall->gaps_ns += from - stall->until;
	if (to - from > turn->ns / 2)
		turn->context.activity = irq;
	turn->ns += to - stall->until;
	stall->until = to;
}

static __always_inline void irq_stall_turns(struct turn *early, const struct irq_stall *stall)
{
	early[0] = stall->hardirq;
	early[1] = stall->softirq;
	for (__u32 i = NR_IRQ_TURNS; i < NR_EARLY_TURNS; i++)
		early[i] = (struct turn){};
}

/* Gives a stall the turns of the wait with which it ends. */
static __always_inline void describe_wait(struct traced_stall *stall, const struct wait *wait,
					  const struct turn *early, __u64 now,
					  struct wait_split split, struct turn_cursor cursor)
{
	for (__u32 i = 0; i < NR_EARLY_TURNS; i++)
		stall->early[i] = early[i];
	stall->wait_ns = ns_between(wait->since, now);
	stall->split = split;
	copy_turns(stall->turns, NR_STALL_TURNS, cursor, stall->wait_ns);
}

/* One that was over well before the interval began is the reader's to book. */
static __always_inline int irq_stall_was_over_by(const struct irq_stall *stall, __u64 time)
{
	return stall->until + LONGEST_GAP_NS < time;
}

static __always_inline __u32 stall_class(const __u64 *lengths_ns, __u64 ns)
{
	__u32 class = 0;

	for (__u32 i = 1; i < NR_STALL_CLASSES; i++)
		if (lengths_ns[i] <= ns)
			class = i;
	return class;
}

#endif
