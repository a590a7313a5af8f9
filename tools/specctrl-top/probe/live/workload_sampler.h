/* SPDX-License-Identifier: GPL-2.0-only */
/* Following a workload: by the thread tracer if it loads, and else through /proc. */
#ifndef PROBE_LIVE_WORKLOAD_SAMPLER_H
#define PROBE_LIVE_WORKLOAD_SAMPLER_H

#include "model/sample.h"
#include "model/selectors.h"
#include "probe/root.h"

struct kernel_state;
struct workload_sampler;

/*
 * @command is the pid of the command that we have started, or 0. Fails with EX_USAGE if a selector
 * names a process, thread or cgroup that does not exist. @root and @selectors must outlive it.
 */
struct workload_sampler *workload_sampler_new(struct root *root,
					      const struct workload_selectors *selectors,
					      int command, const struct machine *machine,
					      uint64_t stall_ns);

/* Loads the tracer, which is work enough to move off the workload's cores for. */
void workload_sampler_start(struct workload_sampler *sampler, int idle_map);
void workload_sampler_stop(struct workload_sampler *sampler);

/* The CPUs that its threads were last seen pinned to, or running on. */
void workload_sampler_cpus(const struct workload_sampler *sampler, struct cpuset *cpus);

/*
 * These give @sample its workload: the first as soon as its other counters are read, and the second
 * when all else is done. The first sample's is to be thrown away. @kernel may be NULL.
 */
void workload_sampler_end_interval(struct workload_sampler *sampler, struct sample *sample);
void workload_sampler_read(struct workload_sampler *sampler, const struct kernel_state *kernel,
			   struct sample *sample);

#endif
