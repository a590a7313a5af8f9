/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the thread tracer does at each event. One on either CPU of a core ends a segment, in which
 * neither changed what it was doing, and that CPU books it for both. So a poller that never
 * switches is counted by its sibling's events.
 */
#ifndef THREAD_EVENTS_H
#define THREAD_EVENTS_H

#include "thread_waits.h"

/*
 * This is the one full barrier that there is. The reader counts on it, between seq and its start.
 */
static __always_inline void fence(struct traced_cpu *cpu)
{
	__sync_fetch_and_add(&cpu->fence, 1);
	asm volatile("" ::: "memory");
}

/*
 * Siblings take their ticks at the same moment, and both would book the segment that ends then.
 * Linux 5.10 gives a tracer neither a lock nor a compare-and-exchange, so this is Peterson's lock.
 * It is held for a dozen loads and stores. A sibling that a hypervisor has stopped just there is
 * not waited for, and that is counted. It usually finds out in time that its segment has been
 * booked, and the reader allows for whatever was booked twice.
 */
#ifndef CORE_LOCK_SPINS
#define CORE_LOCK_SPINS 200
#endif

GLOBAL int wait_for_core(__u32 number)
{
	struct traced_cpu *own = traced_cpu(number), *sibling = own ? traced_cpu(own->sibling) : 0;

	if (!own || !sibling)
		return 0;
	for (__u64 spin = 0; spin < CORE_LOCK_SPINS; spin++) {
		if (!READ_ONCE(sibling->wants_core) ||
		    READ_ONCE((number < own->sibling ? own : sibling)->lock_turn) != number)
			return 0;
		/* BPF has no PAUSE, and without one the spins would not outlast a cache miss. */
		fence(own);
	}
	own->stats[STATS_OF(READ_ONCE(tracer.interval_start))].lock_timeouts++;
	return 0;
}

/*
 * An interrupt that comes in the middle of another event is passed over, both its entry and its
 * exit, so its time goes to what it interrupted.
 */
static __always_inline int event_begin(struct event *event, struct traced_cpu *cpu, __u32 number)
{
	if (cpu->seq & 1)
		return 0;
	event->cpu = cpu;
	event->number = number;
	WRITE_ONCE(cpu->seq, cpu->seq + 1);
	return 1;
}

static __always_inline int event_end(const struct event *event)
{
	/* x86 keeps stores in order, so only the compiler needs a barrier. */
	asm volatile("" ::: "memory");
	WRITE_ONCE(event->cpu->seq, event->cpu->seq + 1);
	return 0;
}

/* Leaves the CPU as it was for the reader, whose turns no later one may add to. */
GLOBAL int begin_interval(__u32 number, __u64 interval_start)
{
	struct traced_cpu *cpu = traced_cpu(number);

	if (!cpu)
		return 0;
	cpu->at_start = cpu->now;
	cpu->turns[(cpu->now.nr_turns - 1) % NR_TURNS].context.thread |= TURN_ENDS_GROUP;
	cpu->stats[STATS_OF(interval_start)].used = 1;
	asm volatile("" ::: "memory");
	WRITE_ONCE(cpu->interval_start, interval_start);
	return 0;
}

/* This must follow a fence. */
static __always_inline void join_interval(struct event *event)
{
	event->interval_start = READ_ONCE(tracer.interval_start);
	event->stats = opaque(&event->cpu->stats[STATS_OF(event->interval_start)]);
	if (event->cpu->interval_start != event->interval_start)
		begin_interval(event->number, event->interval_start);
}

static __always_inline void book_running(const struct event *event, struct cpu_context context,
					 __u64 number, __u32 beside, __u64 since)
{
	const struct traced_thread *thread = thread_of(context.thread);
	__u64 ns = event->now - since;

	if (thread->selected_until <= since)
		return;
	if (thread->selected_until != FOREVER || thread->selected_from > since)
		ns = selected_ns(thread, since, event->now);
	add_row(event, ROW_KEY(context.thread, ROW_RUNNING, beside, number), ns, 0);
	if (is_interrupted(context))
		add_row(event, ROW_KEY(context.thread, ROW_INTERRUPTED, context.activity, number),
			ns, 0);
}

/* The sibling has had an event while we held the lock. Did it book the segment from @began on? */
static __always_inline int was_booked_by(const struct traced_cpu *sibling,
					 const struct event *event, __u64 began)
{
	return READ_ONCE(sibling->saw_sibling_since) == began &&
	       READ_ONCE(sibling->interval_start) == event->interval_start;
}

/*
 * From now on the CPU is doing @next. Returns the turn that has ended, which is not yet in the
 * ring.
 */
static __always_inline struct turn end_segment(struct event *event, struct cpu_context next)
{
	struct traced_cpu *own = event->cpu, *sibling = 0;
	struct cpu_context beside = {};
	__u64 number = own->sibling, since, sibling_since = 0;
	struct turn turn;

	if (number != event->number)
		sibling = traced_cpu(number);
	if (sibling) {
		WRITE_ONCE(own->wants_core, 1);
		WRITE_ONCE((event->number < number ? own : sibling)->lock_turn, event->number);
	}
	fence(own);
	if (sibling && READ_ONCE(sibling->wants_core))
		wait_for_core(event->number);
	join_interval(event);

	since = later_of(own->now.since, event->interval_start);
	if (sibling) {
		beside = sibling->now.context;
		sibling_since = READ_ONCE(sibling->now.since);
		WRITE_ONCE(own->saw_sibling_since, sibling_since);
		since = later_of(since, sibling_since);
	}
	event->now = later_of(event->now, since);
	turn = (struct turn){ own->now.context, event->now - own->now.since };
	own->now.context = next;
	WRITE_ONCE(own->now.since, event->now);
	if (sibling && READ_ONCE(sibling->now.since) != sibling_since &&
	    was_booked_by(sibling, event, event->now - turn.ns))
		since = least_of(READ_ONCE(sibling->now.since), event->now);
	asm volatile("" ::: "memory");
	WRITE_ONCE(own->wants_core, 0);

	event->stats->booked_ns += event->now - since;
	book_running(event, turn.context, event->number, beside.activity, since);
	if (sibling)
		book_running(event, beside, number, turn.context.activity, since);
	return turn;
}

static __always_inline void push_turn(struct traced_cpu *cpu, struct turn turn, __u32 flags)
{
	turn.context.thread |= flags;
	cpu->turns[cpu->now.nr_turns++ % NR_TURNS] = turn;
}

static __always_inline void end_group(struct traced_cpu *cpu, struct turn turn)
{
	WRITE_ONCE(cpu->wait_began, 0);
	push_turn(cpu, turn, TURN_ENDS_GROUP);
}

#define TURNS_LOOKED_AT 6

static __always_inline void add_turn(struct traced_cpu *cpu, struct turn turn)
{
	if (READ_ONCE(cpu->wait_began)) {
		end_group(cpu, turn);
		return;
	}
	for (__u64 back = 1; back <= TURNS_LOOKED_AT; back++) {
		struct turn *earlier = &cpu->turns[(cpu->now.nr_turns - back) % NR_TURNS];

		if (earlier->context.thread != turn.context.thread)
			break;
		if (earlier->context.activity == turn.context.activity) {
			earlier->ns += turn.ns;
			return;
		}
	}
	push_turn(cpu, turn, 0);
}

static __always_inline void follow_irq_stall(const struct event *event, struct turn turn)
{
	struct irq_stall *stall = &event->cpu->now.irq_stall;
	__u64 since = event->now - turn.ns;

	if (!is_interrupted(turn.context) ||
	    thread_of(turn.context.thread)->selected_until != FOREVER)
		return;
	if (stall->until && !irq_stall_reaches(stall, since))
		irq_stall_end(event, turn.context.thread);
	irq_stall_add(stall, turn.context.activity, since, event->now);
}

/* What covers the CPU's thread has changed, or the thread has come to be known as @thread. */
static __always_inline void context_changes(struct event *event, __u32 thread)
{
	struct traced_cpu *cpu = event->cpu;
	__u32 activity = cpu->hardirq ?: cpu->softirq ?: cpu->mode ?: thread;
	struct turn turn = end_segment(event, (struct cpu_context){ activity, thread });

	add_turn(cpu, turn);
	follow_irq_stall(event, turn);
}

/* Switches to @next, and returns the turn that has ended. The caller goes on to the two threads. */
static __always_inline struct turn thread_switches(struct event *event, __u32 next)
{
	struct traced_cpu *cpu = event->cpu;
	struct turn turn = end_segment(event, (struct cpu_context){ next, next });

	/* Under PREEMPT_RT a thread can be switched out of a softirq, or a handler. */
	cpu->mode = 0;
	cpu->softirq = 0;
	cpu->hardirq = 0;
	end_group(cpu, turn);
	return turn;
}

/* This follows a switch from the thread @key, and the beginning of its wait if it has one. */
static __always_inline void thread_leaves(const struct event *event, __u32 key)
{
	struct irq_stall *stall = &event->cpu->now.irq_stall;

	if (!stall->until)
		return;
	if (thread_of(key)->wait.since && irq_stall_reaches(stall, event->now))
		wait_follows_irqs(event->number, key);
	else
		irq_stall_end(event, key);
}

#endif
