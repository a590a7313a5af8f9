/* SPDX-License-Identifier: GPL-2.0-only */
/* How the reader tells the thread tracer which threads are the workload, and asks about one. */
#ifndef THREAD_SELECTION_H
#define THREAD_SELECTION_H

#include "thread_key.h"

#define MAX_SELECTED_NAMES 32 /* of threads, and of cgroups */

struct thread_selection {
	__u32 everything;
	__u32 by_marks;
	__u32 nr_comms, nr_cgroups;
	__u64 comms[MAX_SELECTED_NAMES][2];
	__u64 cgroups[MAX_SELECTED_NAMES];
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
