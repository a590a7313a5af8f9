/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The idle tracer's books: one slot a CPU, written only by that CPU, and mapped by the reader.
 * The arithmetic is here, free of helpers, so that tests can run it outside the kernel.
 */
#ifndef IDLE_SLOT_H
#define IDLE_SLOT_H

#include <linux/types.h>

#define STATE_DEFAULT 10 /* idle outside cpuidle, whose own states are 0 to 9 */
#define NR_STATES     11
#define STATE_RUNNING NR_STATES

#ifndef READ_ONCE
#define READ_ONCE(x)	   (*(const volatile __typeof__(x) *)&(x))
#define WRITE_ONCE(x, val) (*(volatile __typeof__(x) *)&(x) = (val))
#endif

/*
 * A sleep is booked by subtracting the clock at its start and adding the clock at its end, so
 * the sums of the open sleep are short of one reading, which the reader supplies.
 */
struct idle_sums {
	__u64 entries;
	__u64 asleep_ns;
	__u64 partner_ran_ns;
};

/* A zeroed slot is that of a CPU that has always been running. */
struct idle_slot {
	/*
	 * How long this CPU has run, as one word that its sibling can read without a lock. While
	 * it sleeps, that is the time itself. While it runs, it is that time less the present,
	 * which stands still too and is negative.
	 */
	__u64 clock;
	__u64 since;   /* when the open sleep began, or the last one ended */
	__u32 seq;     /* odd during an update */
	__u32 state;   /* of the open sleep */
	__u32 partner; /* the sibling whose clock the open sleep was booked against */

	/* Set by the reader. */
	__u32 watched;
	__u32 sibling;
	__u64 idle_state_field; /* the address of rq->idle_state, where it is worth reading */

	struct idle_sums sums[NR_STATES];
} __attribute__((aligned(128))); /* x86 fetches cache lines in pairs */

/* The kernel's clock may step back by nanoseconds, and so make a first sleep last less than 0. */
#define CLOCK_SLACK_NS 1000

static inline int clock_is_asleep(__u64 clock)
{
	return (__s64)clock > CLOCK_SLACK_NS;
}

static inline __u64 clock_ran_ns(__u64 clock, __u64 now)
{
	return clock_is_asleep(clock) ? clock : clock + now;
}

static inline void slot_enter(struct idle_slot *slot, __u64 state, __u64 now, __u64 partner_clock)
{
	struct idle_sums *sums = &slot->sums[state];

	WRITE_ONCE(slot->clock, slot->clock + now);
	slot->since = now;
	slot->state = state;
	sums->entries++;
	sums->asleep_ns -= now;
	sums->partner_ran_ns -= clock_ran_ns(partner_clock, now);
}

static inline void slot_exit(struct idle_slot *slot, __u64 state, __u64 now, __u64 partner_clock)
{
	struct idle_sums *sums = &slot->sums[state];

	WRITE_ONCE(slot->clock, slot->clock - now);
	slot->since = now;
	sums->asleep_ns += now;
	sums->partner_ran_ns += clock_ran_ns(partner_clock, now);
}

#endif
