/* SPDX-License-Identifier: GPL-2.0-only */
/* The BPF tracer on switches, wake-ups and interrupts: loading it, and telling it what to watch. */
#ifndef PROBE_LIVE_THREAD_TRACER_H
#define PROBE_LIVE_THREAD_TRACER_H

#include "model/sample.h"
#include "probe/live/cgroup_selection.h"
#include "thread_selection.h"

struct kernel_state;
struct thread_tracer;

/*
 * Loads and attaches it, at any time. @idle_map is idle_tracer_map(), from which it takes the time
 * of an idle event. NULL leaves a negative errno in @error.
 */
struct thread_tracer *thread_tracer_start(struct cgroups *cgroups,
					  const struct workload_selectors *selectors,
					  const struct thread_selection *selection,
					  uint64_t stall_ns, int idle_map, int *error);
void thread_tracer_stop(struct thread_tracer *tracer);

/* Returns NR_MARKS marks, by id. The caller marks existing threads, and the tracer new ones. */
uint8_t *thread_tracer_marks(const struct thread_tracer *tracer);

/* Tells it which cgroups the selectors now stand for. */
void thread_tracer_select_cgroups(struct thread_tracer *tracer);

/* Fills in the workload of @sample, for the time since the last call. */
void thread_tracer_read(struct thread_tracer *tracer, struct sample *sample);

/* Follows the CPUs that @sample watches, and its guests. A new CPU is interrupted, once. */
void thread_tracer_set_cpus(struct thread_tracer *tracer, const struct kernel_state *kernel,
			    const struct sample *sample);

#endif
