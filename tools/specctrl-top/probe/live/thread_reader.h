/* SPDX-License-Identifier: GPL-2.0-only */
/* Ending an interval of the thread tracer's, and reading its books while its CPUs go on. */
#ifndef PROBE_LIVE_THREAD_READER_H
#define PROBE_LIVE_THREAD_READER_H

#include "probe/live/thread_keys.h"
#include "thread_selection.h"
#include "thread_slot.h"

struct thread_reader {
	/* The tracer's memory. */
	__u64 *cut;
	struct thread_slot *slots;
	struct thread_books *books;
	struct thread_wait *waits;
	int nr_cpus;

	/* Asks the kernel about the task at an address, which may be that of one long gone. */
	void (*describe)(struct thread_reader *reader, uint64_t task, struct thread_answer *answer);

	struct thread_keys keys;
};

/* Appends to @times all that happened between the last cut and @now. */
void thread_reader_cut(struct thread_reader *reader, uint64_t now, struct thread_table *times);

#endif
