/* SPDX-License-Identifier: GPL-2.0-only */
/* How the tracers tell threads and interrupts apart, and what they read of a thread. */
#ifndef THREAD_KEY_H
#define THREAD_KEY_H

#include "idle_slot.h"

/* The one in linux/types.h is only a hint. */
#undef __always_inline
#define __always_inline inline __attribute__((always_inline))

#define PID_BITS 22 /* PID_MAX_LIMIT */

/* A key says in 32 bits what a CPU is doing: a kind, and an id of that kind. */
enum key_kind {
	KEY_NONE, /* there is no one sibling, or it has not been heard from */
	KEY_IDLE, /* in the state of that number */
	KEY_QUOTA,
	KEY_RT_BUDGET,
	KEY_LENGTH, /* a class of stalls, by its place among the lengths */

	/*
	 * These name somebody. The id of the first three is that of an entry of the threads' table.
	 */
	KEY_THREAD,
	KEY_GUEST,
	KEY_FAIR_SERVER,
	KEY_IRQ,
	KEY_SOFTIRQ,
	KEY_VECTOR,
};

#define KEY_ID_BITS    22
#define KEY_KTHREAD    (1U << 25)
#define KEY_REALTIME   (1U << 26)
#define KEY_KIND_SHIFT 28

#define KEY(kind, id)	  ((__u32)(kind) << KEY_KIND_SHIFT | (id))
#define KEY_KIND(key)	  ((__u32)(key) >> KEY_KIND_SHIFT)
#define KEY_ID(key)	  ((key) & ((1U << KEY_ID_BITS) - 1))
#define KEY_IS_IRQ(key)	  ((key) >= KEY(KEY_IRQ, 0))
#define KEY_AS(kind, key) KEY(kind, KEY_ID(key))

/* Above an entry's index, an id counts how often that entry has been given out. */
#define THREAD_BITS	  14
#define NR_THREADS	  (1 << THREAD_BITS)
#define THREAD_INDEX(key) ((key) & (NR_THREADS - 1))

/* The first entries stand for the idle thread, and for the threads that found no entry free. */
enum {
	IDLE_INDEX,
	UNNAMED_INDEX,
	UNNAMED_SELECTED_INDEX,
	NR_RESERVED_THREADS
};

#define IDLE_THREAD    KEY(KEY_THREAD, IDLE_INDEX)
#define UNNAMED_THREAD KEY(KEY_THREAD, UNNAMED_INDEX)

union comm {
	char text[16];
	__u64 words[2];
};

#define NR_CGROUP_IDS 3 /* one for each enum hierarchy_id */

struct thread_name {
	__u32 kernel_tid;
	__u32 pid, tid, parent; /* in the reader's pid namespace, or 0 */
	__u8 selected;		/* it is of the workload, or may be */
	__u8 was_selected;	/* for certain, at some time, and not only on trial */
	__u8 ssbd, ssbd_forced;
	__u8 is_kthread, is_realtime;
	__u8 policy, rt_priority;
	__s8 nice;
	__u64 born; /* since boot */
	__u64 cgroups[NR_CGROUP_IDS];
	union comm comm, process_comm;
};

#endif
