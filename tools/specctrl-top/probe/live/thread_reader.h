/* SPDX-License-Identifier: GPL-2.0-only */
/* Ending an interval of the thread tracer's, and reading its sums while its CPUs go on. */
#ifndef PROBE_LIVE_THREAD_READER_H
#define PROBE_LIVE_THREAD_READER_H

#include "model/workload.h"
#include "probe/live/thread_keys.h"
#include "thread_selection.h"

struct thread_reader {
	struct thread_keys keys; /* which has the rest of the tracer's memory */
	struct traced_cpu *cpus;
	struct spill *spills;
	int nr_cpus;
	uint64_t lost_waits;

	/* These run the tracer's programs of the same names. */
	struct thread_answer (*start_interval)(struct thread_reader *reader);
	struct thread_answer (*describe)(struct thread_reader *reader, uint32_t thread);
};

/* Sets the tracer's memory up, before any event. A stall of @stall_ns begins a class of lengths. */
void thread_reader_init(struct thread_reader *reader, uint64_t stall_ns);

/*
 * Gives @workload all that has happened since the last call. Returns when, by the tracer's clock.
 */
uint64_t thread_reader_read(struct thread_reader *reader, struct workload_time *workload);

#endif
