/* SPDX-License-Identifier: GPL-2.0-only */
/* A machine whose scheduler is the test, with the thread tracer's own arithmetic and its reader. */
#ifndef TESTS_UNIT_TRACED_MACHINE_H
#define TESTS_UNIT_TRACED_MACHINE_H

#include "fixture.h"
#include "probe/live/thread_reader.h"

#define STEP_NS	     1000
#define TIMER_VECTOR KEY(KEY_VECTOR, 0xec)

struct traced_machine {
	struct thread_reader reader;
	uint64_t now;
	uint64_t lock_spins;
	uint64_t throttled_ns;	     /* what the kernel says of any wait */
	void (*while_reading)(void); /* is called just after an interval has ended */
};

extern struct traced_machine traced;

/* Siblings are neighbours. Each CPU starts in C1. */
void traced_start(int nr_cpus);
int traced_stop(void **state);

/* A thread must be born before it is used. Those with an even TID are the workload. */
void traced_birth(int tid, bool realtime);

/* TID 0 is the idle thread. A preempted thread begins to wait. */
void traced_switch(int cpu, int tid, bool preempted);
void traced_wake(int cpu, int tid);
void traced_migrate(int writer, int tid, int to);

/* These set what covers a CPU's thread, or with 0 take that away. */
void traced_idle(int cpu, int state);
void traced_hardirq(int cpu, uint32_t key, uint64_t now);
void traced_softirq(int cpu, uint32_t key);

/* Ends an interval, and adds it to @sum. Returns the interval alone, until the next call. */
const struct workload_time *traced_sample(struct workload_time **sum);

#endif
