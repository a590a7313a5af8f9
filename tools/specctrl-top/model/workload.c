// SPDX-License-Identifier: GPL-2.0-only
#include "model/workload.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "model/thread_folding.h"

#define OUTLINE_LIMITS ((struct table_limits){ 64, 2048 })

struct workload_time *workload_outline(const struct workload_time *workload)
{
	struct workload_time *outline = workload_copy(workload);
	struct thread_table shrunk;

	if (!outline)
		return NULL;
	placements_free(&outline->placements);
	outline->times.limits = OUTLINE_LIMITS;
	outline->times.stalls.count = 0;
	table_drop_others(&outline->times);
	merge_and_cap(&outline->times);

	/* Its arrays still have the size of the whole. */
	table_copy(&shrunk, &outline->times);
	table_free(&outline->times);
	outline->times = shrunk;
	return outline;
}

struct workload_time *workload_copy(const struct workload_time *workload)
{
	struct workload_time *copy;

	if (!workload)
		return NULL;
	copy = must_calloc(1, sizeof(*copy));
	*copy = *workload;
	table_copy(&copy->times, &workload->times);
	placements_copy(&copy->placements, &workload->placements);
	return copy;
}

void workload_add(struct workload_time **sum, const struct workload_time *later)
{
	struct workload_time *workload = *sum;

	if (!workload)
		*sum = workload_copy(later);
	if (!workload || !later)
		return;
	if (later->untraced) {
		workload->untraced = later->untraced;
		memcpy(workload->refusal, later->refusal, sizeof(workload->refusal));
	}
	memcpy(workload->narrowed_from, later->narrowed_from, sizeof(workload->narrowed_from));
	workload->waits_unknown |= later->waits_unknown;
	workload->throttling_unknown |= later->throttling_unknown;
	workload->has_stalls &= later->has_stalls;
	workload->lost_waits += later->lost_waits;
	workload->lock_timeouts += later->lock_timeouts;
	workload->nr_threads = MAX(workload->nr_threads, later->nr_threads);
	cpuset_or(&workload->pinned, &later->pinned);
	table_append(&workload->times, &later->times);
	merge_and_cap(&workload->times);
	placements_free(&workload->placements);
	placements_copy(&workload->placements, &later->placements);
}

void workload_free(struct workload_time *workload)
{
	if (!workload)
		return;
	table_free(&workload->times);
	placements_free(&workload->placements);
	free(workload);
}

bool workload_has_thread(const struct workload_time *workload, int tid)
{
	for_each_thread_row(row, &workload->times)
		if (tid && workload->times.actors[row->who].thread.tid == tid)
			return true;
	return false;
}
