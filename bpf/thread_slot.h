/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the thread tracer knows of the present: what each CPU is doing, and who is waiting for one.
 * An event on either CPU of a core ends the core's stretch, and that CPU books it for both.
 * The arithmetic is here, free of helpers, so that tests can run it outside the kernel.
 */
#ifndef THREAD_SLOT_H
#define THREAD_SLOT_H

#include "thread_books.h"

/*
 * The reader ends an interval by setting the cut: the time, with the lowest bit saying which of
 * a CPU's two books is to be written from then on.
 */
#define CUT_BOOKS(cut) (1 & (cut))

struct slot_moment {
	struct doing doing;
	__u64 since;
};

struct thread_slot {
	__u32 seq; /* odd during an event */
	__u32 wants_core, turn, fence;

	struct slot_moment now;
	__u64 cut;		   /* that the last event saw */
	struct slot_moment at_cut; /* as it was before the first event that saw it */

	/* What may cover the thread, from the bottom up. */
	__u32 mode; /* an idle state, or guest mode */
	__u32 softirq, hardirq;
	__u64 task; /* the thread's address */

	/* Set by the reader. */
	__u32 watched;
	__u32 sibling;
	__u64 idle_state_field; /* as in struct idle_slot */
	/* Renames a thread that never switches: its old key is in bits 63:32, its new one below. */
	__u64 alias;
} __attribute__((aligned(128))); /* x86 fetches cache lines in pairs */

/*
 * Siblings take their ticks at the same moment, and both would book the stretch that ends then.
 * Linux 5.10 gives a tracer neither a lock nor a compare-and-exchange, so this is Peterson's lock.
 * It is held for a dozen loads and stores. A sibling that a hypervisor has stopped just there is
 * not waited for, at the price of one stretch booked twice.
 */
#ifndef CORE_LOCK_SPINS
#define CORE_LOCK_SPINS 200
#endif

static __always_inline void core_lock(struct thread_slot *own, struct thread_slot *sibling,
				      __u32 cpu, __u32 *turn)
{
	WRITE_ONCE(own->wants_core, 1);
	WRITE_ONCE(*turn, cpu);
	/* The one full barrier that there is. The reader counts on it too, between seq and cut. */
	__sync_fetch_and_add(&own->fence, 1);
	if (sibling == own)
		return;
	for (__u64 spin = 0; spin < CORE_LOCK_SPINS; spin++)
		if (!READ_ONCE(sibling->wants_core) || READ_ONCE(*turn) != cpu)
			return;
}

static __always_inline void core_unlock(struct thread_slot *own)
{
	/* x86 keeps stores in order, so only the compiler needs a barrier. */
	asm volatile("" ::: "memory");
	WRITE_ONCE(own->wants_core, 0);
}

static __always_inline __u64 later_of(__u64 a, __u64 b)
{
	return a > b ? a : b;
}

static __always_inline struct doing doing_by_alias(struct doing doing, __u64 alias)
{
	if (doing.thread != alias >> 32)
		return doing;
	doing.thread = alias;
	if (KEY_KIND(doing.activity) == KEY_THREAD || KEY_KIND(doing.activity) == KEY_GUEST)
		doing.activity = KEY(KEY_KIND(doing.activity), doing.thread & (ROW_OWN - 1));
	return doing;
}

/*
 * Ends the core's stretch at @now, from when on @own runs @thread under whatever its slot says
 * covers it. A CPU with no one sibling is its own. Returns the cut that @stretch belongs after.
 */
static __always_inline __u64 slot_change(struct thread_slot *own, struct thread_slot *sibling,
					 __u32 cpu, __u32 thread, __u64 now, const __u64 *last_cut,
					 struct stretch *stretch)
{
	__u32 activity = own->hardirq ?: own->softirq ?: own->mode ?: thread;
	__u64 cut, since;

	core_lock(own, sibling, cpu, cpu < own->sibling ? &own->turn : &sibling->turn);
	asm volatile("" ::: "memory");
	cut = READ_ONCE(*last_cut);
	if (own->cut != cut) {
		own->at_cut = own->now;
		asm volatile("" ::: "memory");
		WRITE_ONCE(own->cut, cut);
		asm volatile("" ::: "memory");
	}
	stretch->own = own->now.doing;
	stretch->sibling = sibling->now.doing;
	since = later_of(later_of(own->now.since, sibling->now.since), cut);
	now = later_of(now, since);
	own->now = (struct slot_moment){ { thread, activity }, now };
	core_unlock(own);

	stretch->ns = now - since;
	stretch->own = doing_by_alias(stretch->own, READ_ONCE(own->alias));
	stretch->sibling = doing_by_alias(stretch->sibling, READ_ONCE(sibling->alias));
	if (sibling == own)
		stretch->sibling = (struct doing){};
	return cut;
}

/* A thread that is runnable and not running. Its place in the table is the low bits of its TID. */
#define NR_WAITS 65536

struct thread_wait {
	__u32 kernel_tid; /* 0 in a free entry */
	__u64 since;
	__u64 task;
	__u64 cfs_rq;
	__u64 throttle_clock; /* how long @cfs_rq had been throttled in all, when the wait began */

	/* Set by the reader, which books a wait that is still open at a sample. */
	__u64 booked_until;
	__u64 booked_throttled_ns;
};

/*
 * The kernel adds to the throttle clock when a throttling ends, so it may take in time from before
 * the wait.
 */
static __always_inline void wait_book(struct wait_sums *sums, const struct thread_wait *wait,
				      __u64 now, __u64 throttle_clock)
{
	__s64 ns = now - later_of(wait->since, wait->booked_until);
	__s64 throttled_ns = throttle_clock - wait->throttle_clock - wait->booked_throttled_ns;

	if (ns <= 0)
		return;
	sums->waited_ns += ns;
	sums->longest_ns = later_of(sums->longest_ns, now - wait->since);
	if (throttled_ns > 0)
		sums->throttled_ns += throttled_ns < ns ? throttled_ns : ns;
}

#endif
