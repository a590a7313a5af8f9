/* SPDX-License-Identifier: GPL-2.0-only */
/* What the sleep tracer shares with its reader: the bins, and the sums of like sleeps. */
#ifndef SLEEP_KEY_H
#define SLEEP_KEY_H

#include "thread_key.h"

#define NR_SLEEP_EDGES 32

/* What ended a sleep. */
enum wake_source {
	WAKE_BY_NOTHING,
	WAKE_BY_IRQ,	/* of that number */
	WAKE_BY_VECTOR, /* of that number */
	WAKE_BY_TIMER,	/* whose function is at that address */
};

struct sleep_key {
	__u64 id; /* of the source */
	__u32 source;
	__u32 kernel_tid; /* of the first thread to run afterwards, or 0 */
	__u32 from_us;
	__u16 cpu, state;
};

struct sleep_sums {
	__u64 count, ns;
	struct thread_name thread;
};

/* A CPU's latest sleep. It is booked once the CPU has run a thread, or has gone back to sleep. */
struct sleep_slot {
	__u64 began, ended; /* 0 until it has */
	__u64 id;
	__u32 source, state;
	__u32 hrtimers, wheel_timers; /* that have expired since */

	__u32 watched;		 /* set by the reader */
} __attribute__((aligned(128))); /* x86 fetches cache lines in pairs */

#endif
