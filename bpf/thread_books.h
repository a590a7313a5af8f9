/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The thread tracer's sums: tables of a fixed size, each written by one CPU between two samples,
 * then read and emptied. What finds no room is booked under a coarser key, so totals stay right.
 * The arithmetic is here, free of helpers, so that tests can run it outside the kernel.
 */
#ifndef THREAD_BOOKS_H
#define THREAD_BOOKS_H

#include "idle_slot.h"

#ifndef __always_inline
#define __always_inline inline __attribute__((always_inline))
#endif

/* A key says in 32 bits what a CPU is doing: a kind, and an id of that kind. */
enum key_kind {
	KEY_NONE, /* there is no one sibling, or it has not been heard from */
	KEY_IDLE, /* in the state of that number */
	KEY_OTHER,
	KEY_THREAD, /* of that TID in the first pid namespace; 0 is the idle thread, awake */
	KEY_GUEST,  /* that thread, in guest mode */
	KEY_IRQ,
	KEY_SOFTIRQ,
	KEY_VECTOR,
};

#define KEY_ID_BITS    22	  /* PID_MAX_LIMIT */
#define KEY_TAG_BITS   5	  /* from a thread's time of birth, as TIDs are used again */
#define KEY_UNNAMED    (1U << 27) /* there was no room for the thread's name */
#define KEY_SELECTED   (1U << 28) /* the thread is of the workload */
#define KEY_KIND_SHIFT 29

#define KEY(kind, id)  ((__u32)(kind) << KEY_KIND_SHIFT | (id))
#define KEY_KIND(key)  ((key) >> KEY_KIND_SHIFT)
#define KEY_ID(key)    ((key) & ((1U << KEY_ID_BITS) - 1))
#define KEY_WHO(key)   ((key) & (KEY_UNNAMED - 1))
#define KEY_OTHER_BUSY KEY(KEY_OTHER, 0)

/* A row's victim is always a thread, so these take the place of its kind. */
#define ROW_OWN	       (1U << 29) /* the activity is an interrupt of the victim's own CPU */
#define ROW_ON_SIBLING (1U << 30) /* the victim ran on the sibling of the CPU that booked it */
#define ROW_FLAGS      (ROW_OWN | ROW_ON_SIBLING)
#define ROW_UNNAMED    (KEY_SELECTED | KEY_UNNAMED) /* all the victims that have no row */

#define NAME_BITS 9
#define ROW_BITS  10
#define PROBES	  8

/* Beside the idle states: no sibling, and a busy one. */
#define PLAIN_NONE NR_STATES
#define PLAIN_BUSY (NR_STATES + 1)
#define NR_PLAIN   16

union comm {
	char text[16];
	__u64 words[2];
};

struct thread_name {
	__u32 key;
	__u32 pid, tid, parent; /* in the reader's pid namespace, or 0 */
	__u32 ssbd, ssbd_forced;
	__u64 born; /* since boot */
	__u64 cgroup;
	union comm comm, process_comm;
};

struct wait_sums {
	__u64 waited_ns, throttled_ns, longest_ns;
};

/* Cheap to read, and changes with a thread's name or cgroup. */
struct stamp {
	__u64 comm, css_set;
};

struct named_thread {
	struct thread_name name;
	struct stamp stamp;
	__u64 named_at;
	struct wait_sums waits;
};

struct book_row {
	__u64 key; /* the victim above the activity; 0 in a free row */
	__u64 ns;
};

struct thread_books {
	__u64 used;
	__u64 unnamed_ns[4][NR_PLAIN]; /* by ROW_FLAGS */
	struct wait_sums unnamed_waits;

	/* Apart, so that a crowd of neighbours cannot cost a thread its own times. */
	struct book_row plain_rows[1 << ROW_BITS];
	struct book_row neighbour_rows[1 << ROW_BITS];
	struct named_thread threads[1 << NAME_BITS];
};

static __always_inline __u64 hash_bits(__u64 value, int bits)
{
	return value * 0x9e3779b97f4a7c15ULL >> (64 - bits);
}

static __always_inline __u32 thread_key(__u32 kernel_tid, __u64 born)
{
	return KEY(KEY_THREAD, hash_bits(born, KEY_TAG_BITS) << KEY_ID_BITS | kernel_tid);
}

/* The entry of the thread with @key, else a free one, else NULL. */
static __always_inline struct named_thread *books_find(struct thread_books *books, __u32 key)
{
	__u64 first = hash_bits(key, NAME_BITS);

	for (__u64 probe = 0; probe < PROBES; probe++) {
		struct named_thread *thread =
			&books->threads[(first + probe) & ((1 << NAME_BITS) - 1)];

		if ((thread->name.key & ~KEY_SELECTED) == key || !thread->name.key)
			return thread;
	}
	return 0;
}

static __always_inline int rows_add(struct book_row *rows, __u64 victim, __u32 activity, __u64 ns)
{
	__u64 key = victim << 32 | activity, first = hash_bits(key, ROW_BITS);

	for (__u64 probe = 0; probe < PROBES; probe++) {
		struct book_row *row = &rows[(first + probe) & ((1 << ROW_BITS) - 1)];

		if (row->key == key || !row->key) {
			row->key = key;
			row->ns += ns;
			return 1;
		}
	}
	return 0;
}

/* A row loses the neighbour's name first, and then the victim's. An idle state is never lost. */
static __attribute__((noinline, unused)) void books_add(struct thread_books *books, __u32 victim,
							__u32 activity, __u64 ns)
{
	__u64 plain;

	if (victim & KEY_UNNAMED)
		victim = (victim & ROW_FLAGS) | ROW_UNNAMED;
	if (KEY_KIND(activity) > KEY_OTHER) {
		if (!(activity & KEY_UNNAMED) &&
		    rows_add(books->neighbour_rows, victim, activity, ns))
			return;
		activity = KEY_OTHER_BUSY;
	}
	if (!(victim & KEY_UNNAMED) && rows_add(books->plain_rows, victim, activity, ns))
		return;

	plain = KEY_KIND(activity) == KEY_IDLE ? activity : activity ? PLAIN_BUSY : PLAIN_NONE;
	books->unnamed_ns[victim / ROW_OWN % 4][plain % NR_PLAIN] += ns;
}

/* What one CPU is doing. */
struct doing {
	__u32 thread;	/* that is on it, even while an interrupt is served */
	__u32 activity; /* that its sibling runs beside */
};

static __always_inline void books_add_victim(struct thread_books *books, struct doing victim,
					     __u32 flags, __u32 beside, __u64 ns)
{
	__u32 who = (victim.thread & (ROW_OWN - 1)) | flags;

	if (!(victim.thread & KEY_SELECTED))
		return;
	books_add(books, who, beside, ns);
	if (KEY_KIND(victim.activity) >= KEY_IRQ)
		books_add(books, who | ROW_OWN, victim.activity, ns);
}

/* A stretch of time in which neither CPU of a core changed what it was doing. */
struct stretch {
	struct doing own, sibling;
	__u64 ns;
};

static __always_inline void books_add_stretch(struct thread_books *books,
					      const struct stretch *stretch)
{
	books->used = 1;
	books_add_victim(books, stretch->own, 0, stretch->sibling.activity, stretch->ns);
	books_add_victim(books, stretch->sibling, ROW_ON_SIBLING, stretch->own.activity,
			 stretch->ns);
}

#endif
