/* SPDX-License-Identifier: GPL-2.0-only */
/* Following a workload: by the thread tracer if it loads, and else through /proc. */
#ifndef PROBE_LIVE_FOLLOWER_H
#define PROBE_LIVE_FOLLOWER_H

#include "model/sample.h"
#include "model/selectors.h"

struct kernel_state;
struct follower;

/*
 * @command is the pid of the command that we have started, or 0. Fails with EX_USAGE if a selector
 * names a process, thread or cgroup that does not exist.
 */
struct follower *follower_new(const struct workload_selectors *selectors, int command,
			      const struct machine *machine);

/* Loads the tracer, which is work enough to move off the workload's cores for. */
void follower_start(struct follower *follower);
void follower_stop(struct follower *follower);

/* The CPUs that its threads were last seen pinned to, or running on. */
void follower_cpus(const struct follower *follower, struct cpuset *cpus);

/*
 * These give @sample its workload: the first as soon as its other counters are read, and the second
 * when all else is done. The first sample's is to be thrown away. @kernel may be NULL.
 */
void follower_cut(struct follower *follower, struct sample *sample);
void follower_sample(struct follower *follower, const struct kernel_state *kernel,
		     struct sample *sample);

#endif
