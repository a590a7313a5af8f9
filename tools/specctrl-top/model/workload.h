/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload over a stretch of time: since the sample before, or for the whole of an account. */
#ifndef MODEL_WORKLOAD_H
#define MODEL_WORKLOAD_H

#include <string.h>

#include "model/placement.h"

/* Why the thread tracer, or the sleep tracer, is not running. */
enum untraced {
	UNTRACED_NEVER,
	UNTRACED_DENIED,
	UNTRACED_NO_BTF,
	UNTRACED_REFUSED, /* by the verifier, or by lockdown */
};

#define REFUSAL_SIZE 160

/*
 * Threads come and go without end, so unlike a sample's other counters these times start from 0
 * at each sample.
 */
struct workload_time {
	char name[256];		 /* its selectors, as options */
	char near_names[64];	 /* of processes, while --comm matches none */
	char narrowed_from[256]; /* the recording's selectors, if it may lack what these name */
	bool is_everything;	 /* all that runs, so that its threads need not belong together */
	enum untraced untraced;
	char refusal[REFUSAL_SIZE]; /* what the kernel lacked */
	bool waits_unknown, throttling_unknown;
	bool has_stalls;	/* and knows what each wait was behind */
	uint64_t lost_waits;	/* that the tracer had no room for */
	uint64_t lock_timeouts; /* at which a CPU did not wait for its sibling any longer */

	uint64_t nr_threads;  /* the most that it had at once, as far as /proc was read */
	struct cpuset pinned; /* the CPUs of those of its threads that may not go everywhere */
	struct thread_table times;
	struct placements placements; /* at the end */
};

/* A thread that asked to wait has no complaint, nor have we, unless the user has asked about it. */
static inline bool workload_may_complain(const struct workload_time *workload,
					 const struct actor *thread)
{
	return !workload->is_everything ||
	       (!actor_asks_to_wait(thread) && strcmp(thread->process_comm, "specctrl-top") != 0);
}

/* Whether the thread with that id is one of the workload's. */
bool workload_has_thread(const struct workload_time *workload, int tid);

/* Returns a small copy, which has the figures of the whole and of its worst threads alone. */
struct workload_time *workload_outline(const struct workload_time *workload);

/* All three take NULL, which is no workload. */
struct workload_time *workload_copy(const struct workload_time *workload);
void workload_add(struct workload_time **sum, const struct workload_time *later);
void workload_free(struct workload_time *workload);

#endif
