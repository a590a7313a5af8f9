/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds an idle tracer that another specctrl-top has attached. Attaching one makes the kernel patch
 * its text, which interrupts every CPU, and reading one that is there interrupts none.
 */
#ifndef PROBE_LIVE_SHARED_TRACER_H
#define PROBE_LIVE_SHARED_TRACER_H

#include "model/sample.h"

struct idle_bpf;

struct shared_tracer {
	struct idle_slot *slots; /* NULL if there is none */
	size_t size;
	int map;
	int link; /* While we hold this, the tracer outlives whoever attached it. */
};

/*
 * Looks for one that is the same as @ours, which is loaded, and that watches @cpus already. That
 * takes CAP_SYS_ADMIN. Returns how our samples will then be made.
 */
enum attachment shared_tracer_find(struct shared_tracer *shared, const struct idle_bpf *ours,
				   const struct cpuset *cpus);
void shared_tracer_put(struct shared_tracer *shared);

#endif
