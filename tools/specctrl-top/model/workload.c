// SPDX-License-Identifier: GPL-2.0-only
#include "model/workload.h"

#include <stdlib.h>

#include "lib/fail.h"

struct workload_time *workload_copy(const struct workload_time *workload)
{
	struct workload_time *copy;

	if (!workload)
		return NULL;
	copy = must_calloc(1, sizeof(*copy));
	*copy = *workload;
	times_copy(&copy->times, &workload->times);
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
	workload->untraced = later->untraced ?: workload->untraced;
	workload->waits_unknown |= later->waits_unknown;
	workload->throttling_unknown |= later->throttling_unknown;
	workload->lost_waits += later->lost_waits;
	workload->nr_threads = MAX(workload->nr_threads, later->nr_threads);
	cpuset_or(&workload->pinned, &later->pinned);
	cpuset_or(&workload->allowed, &later->allowed);
	times_add(&workload->times, &later->times);
	placements_free(&workload->placements);
	placements_copy(&workload->placements, &later->placements);
}

void workload_free(struct workload_time *workload)
{
	if (!workload)
		return;
	times_free(&workload->times);
	placements_free(&workload->placements);
	free(workload);
}

bool workload_has_thread(const struct workload_time *workload, int tid)
{
	for_each_thread_row(row, &workload->times)
		if (tid && workload->times.actors[row->thread].thread.tid == tid)
			return true;
	return false;
}
