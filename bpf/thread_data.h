/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The thread tracer's memory, which its reader maps. All of it has a fixed size. The reader ends an
 * interval by setting interval_start, whose lowest bit says which of two sets of sums is written
 * from then on. It then reads and empties the other, and wakes nobody.
 */
#ifndef THREAD_DATA_H
#define THREAD_DATA_H

#include "thread_key.h"

#define STATS_OF(interval_start) (1 & (interval_start))
#define FOREVER			 (~0ULL)

/* What one CPU is doing. */
struct cpu_context {
	__u32 activity; /* its thread, or the interrupt, idle state or guest that covers it */
	__u32 thread;	/* that is on it, even while an interrupt is served */
};

/*
 * Each CPU keeps a ring of its latest turns. A thread that has waited is behind those that lead up
 * to the end of its wait. Turns of one activity add up within a group, so that a tick does not take
 * a place of its own; a group ends wherever a wait may have begun, so the sums stay exact.
 */
#define NR_TURNS	256
#define TURN_ENDS_GROUP (1U << 27) /* in its thread's key */

struct turn {
	struct cpu_context context;
	__u64 ns;
};

/* Interrupts that followed each other so closely that their thread made no progress. */
struct irq_stall {
	__u64 since, until; /* @until is 0 if there is none */
	__u64 gaps_ns;
	struct turn hardirq, softirq; /* each has the key of the longest that it took in */
};

struct cpu_moment {
	struct cpu_context context;
	__u64 since;
	__u64 nr_turns; /* ever */
	struct irq_stall irq_stall;
};

/* Each is the state of a row; see model/thread_row.h. None is 0, so that no row's key is. */
enum row_state {
	ROW_RUNNING = 1,
	ROW_INTERRUPTED,
	ROW_RUNNABLE,
	ROW_THROTTLED,
	ROW_STALLED,
	NR_ROW_STATES
};

#define ROW_ANY_CPU 0x3fffULL

#define ROW_KEY(thread, state, other, cpu) \
	((__u64)(cpu) << 50 | (__u64)(state) << 47 | (__u64)THREAD_INDEX(thread) << 32 | (other))
#define ROW_THREAD(key) THREAD_INDEX((key) >> 32)
#define ROW_STATE(key)	((key) >> 47 & 7)
#define ROW_OTHER(key)	((__u32)(key))
#define ROW_CPU(key)	((key) >> 50)

struct traced_row {
	__u64 key; /* 0 in a free row */
	__u64 ns, longest_ns;
	__u32 count;
	__u32 claims; /* where several CPUs write */
};

/* A thread's wait on one CPU. A migration begins another, which belongs to the same stall. */
struct wait {
	__u64 since; /* 0 unless it waits */
	__u64 began; /* on the first CPU */
	__u64 stalled_since;
	__u32 cpu;
	__u32 woken_behind; /* the thread that a real-time one has yet to preempt, or 0 */
	__u64 cfs_rq;
	__u64 throttle_clock; /* how long @cfs_rq had been throttled in all, by @since */
	__u64 pelt_clock;     /* its CPU's at @since, where the throttle clock goes by that */
};

/* What is left to share out of a wait, as its turns are gone through from the last. */
struct wait_split {
	__u64 throttled_ns, runnable_ns;
	__u32 realtime; /* the waiting thread is */
	__u32 woken_behind;
};

#define NR_STALLS	 20
#define NR_STALL_TURNS	 48
#define NR_SIBLING_TURNS 16
#define NR_EARLY_TURNS	 6
#define NR_IRQ_TURNS	 2 /* the first of those */

struct traced_stall {
	__u64 since, ns;
	__u32 thread, cpu;
	struct turn early[NR_EARLY_TURNS]; /* in order, ahead of the wait on this CPU */
	__u64 wait_ns;
	struct wait_split split;
	__u64 sibling_lag_ns; /* by which its turns go on past the stall */

	/* These go backwards. After the first, one with no length ends them. */
	struct turn turns[NR_STALL_TURNS], sibling_turns[NR_SIBLING_TURNS];
};

#define ROW_BITS 11

struct cpu_stats {
	__u64 booked_ns; /* of its core's time */
	__u32 used, lock_timeouts;
	__u64 least_stall_ns; /* of those that are kept */
	__u64 least_stall;    /* and its place */
	struct traced_row rows[1 << ROW_BITS];
	struct traced_stall stalls[NR_STALLS];
};

struct traced_cpu {
	__u32 seq; /* odd during an event */
	__u32 wants_core, lock_turn, fence;
	__u32 wait_began; /* set by any CPU, to end the group with the present turn */

	/* What may cover the thread, from the bottom up. */
	__u32 mode; /* an idle state, or guest mode */
	__u32 softirq, hardirq;

	/* These are set by the reader. */
	__u32 watched;
	__u32 sibling;
	__u64 idle_state_field; /* as in struct idle_slot */

	/* These are as the last event saw them. */
	__u64 interval_start;
	__u64 saw_sibling_since;
	__u32 idle_seq; /* of the idle tracer's slot */

	struct cpu_moment now;
	struct cpu_moment at_start; /* as it was before the first event that saw that */
	struct turn turns[NR_TURNS];
	struct cpu_stats stats[2];
} __attribute__((aligned(128))); /* x86 fetches cache lines in pairs */

/* The rows that found no room with their CPU go here, without it. */
#define SPILL_BITS 16
#define NR_PLAIN   16

struct spill {
	__u32 nr_rows, overflowed;
	struct traced_row rows[1 << SPILL_BITS];
	struct traced_row unnamed[8][NR_PLAIN]; /* by state, for what finds no room here either */
};

/* An entry is given to a thread when it is first seen. Only the reader frees one. */
struct traced_thread {
	__u64 task;	      /* its address, or 0 once it has exited or is about to be forgotten */
	__u64 interval_start; /* in which its name was last read */
	__u64 name_cookie;    /* changes with its name, its cgroup and its priority */
	__u32 key, claims;
	__u64 selected_from, selected_until;
	__u64 notable_stall_ns; /* one that is no longer than this changes nothing */
	struct wait wait;
	__u32 fence;
} __attribute__((aligned(128)));

/* The booking of one wait. It is kept in the thread's details, where any function can reach it. */
struct wait_walk {
	struct wait_split split;
	__u64 interval_start;
	__u64 whole_ns;
	struct turn main; /* what it was behind for longest, or nearly */
};

/* The rest of an entry, which few events need. */
struct thread_details {
	struct thread_name name;
	struct turn early[NR_EARLY_TURNS]; /* of its present stall */
	struct wait_walk walk;

	/*
	 * A wait that was open at @open_at, and has ended since. The reader books the earlier part.
	 */
	__u64 open_at;
	struct wait was_open;
	struct wait_split rest;

	/* A kworker's work: the present one, and the longest since the reader looked. */
	__u64 work, work_since, longest_work, longest_work_ns;

	__u64 exited_at;
	__u64 spawner_born;
	union comm spawner_comm;
	__u32 spawner; /* the pid of what started it, if it was short-lived */
};

#define NR_STALL_CLASSES 14

struct thread_tracer_state {
	__u64 interval_start;
	__u64 stall_lengths_ns[NR_STALL_CLASSES]; /* the least of each class; the first is 0 */
	__u64 lost_waits;
	__u32 has_fair_server;
	struct traced_thread threads[NR_THREADS];
};

#endif
