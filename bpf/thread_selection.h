/* SPDX-License-Identifier: GPL-2.0-only */
/* How the reader tells the thread tracer which threads are the workload, and asks about one. */
#ifndef THREAD_SELECTION_H
#define THREAD_SELECTION_H

#include "thread_key.h"

#define MAX_SELECTED_NAMES   32 /* of threads */
#define MAX_SELECTED_CGROUPS 1024

#define NO_HIERARCHY (-1)

struct thread_selection {
	__u32 everything;
	__u32 by_marks, by_cgroups;
	__u32 nr_comms;
	__u64 comms[MAX_SELECTED_NAMES][2];
	__s32 hierarchies[NR_CGROUP_IDS]; /* as /proc/PID/cgroup numbers them, or NO_HIERARCHY */
};

/*
 * The reader keeps a map of the selected cgroups, and says up to which id it has seen them all. A
 * thread in a newer cgroup is followed on trial, so that a service loses no time when it restarts.
 */
struct cgroup_key {
	__u64 hierarchy, id;
};

/* A byte for each id of the reader's pid namespace. A fork sets the child's afresh. */
#define MARK_PROCESS   1 /* inherited */
#define MARK_THREAD    2
#define NR_MARKS       (1 << PID_BITS)
#define MARKS_PER_LINE 64

struct mark_line {
	__u8 marks[MARKS_PER_LINE];
};

struct thread_answer {
	__u64 boot_ns;	    /* at the start of the interval */
	__u64 throttled_ns; /* of its wait, or all of that if it is throttled now */
	__u32 waiting;
};

#endif
