/* SPDX-License-Identifier: GPL-2.0-only */
/* What the threads of one name, or a whole workload, suffered in one of the two runs of a diff. */
#ifndef ADVISE_WORKLOAD_SIDE_H
#define ADVISE_WORKLOAD_SIDE_H

#include "advise/change.h"

struct workload_run {
	const struct compared_run *run;
	enum group_key key;
	struct thread_groups batches[MAX_BATCHES];
	/* Where the first run could not see stalls either, not seeing them is no doubt. */
	bool needs_stalls;
	enum answer noisy; /* by what was measured, whatever a hypervisor may hide */
};

void workload_run_init(struct workload_run *workload, const struct compared_run *run,
		       enum group_key key, bool needs_stalls);
void workload_run_free(struct workload_run *workload);

/* @threads go by @name, which is NULL for the whole workload. */
struct side workload_side(const struct workload_run *workload, const struct actor *name,
			  const struct thread_group *threads, enum harm harm);

#endif
