/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tracer books a time when it ends. A poller that never switches, or a thread that is starved,
 * would then show nothing, so the reader books whatever is still open when an interval ends.
 */
#ifndef PROBE_LIVE_OPEN_TIMES_H
#define PROBE_LIVE_OPEN_TIMES_H

#include "probe/live/thread_reader.h"

/* A CPU as it was at the end of the interval. */
struct cpu_snapshot {
	struct cpu_moment moment;
	struct turn turns[NR_TURNS]; /* any that was overwritten meanwhile has no length */
};

struct closing {
	struct thread_reader *reader;
	uint64_t from, to;
	struct cpu_snapshot *cpus;
};

/* Adds one of the tracer's rows to the keys' table. */
void read_row(struct thread_keys *keys, const struct traced_row *traced);

/* Returns the length of the open segment, which both CPUs of a core book for themselves. */
uint64_t book_open_segment(const struct closing *closing, int cpu);
void book_open_wait(const struct closing *closing, uint32_t index);

#endif
