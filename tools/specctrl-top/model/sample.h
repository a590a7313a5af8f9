/* SPDX-License-Identifier: GPL-2.0-only */
/* All that the sources know at one moment, as plain data. Counters only ever rise. */
#ifndef MODEL_SAMPLE_H
#define MODEL_SAMPLE_H

#include "model/machine.h"
#include "model/sleeps.h"
#include "model/workload.h"

#define STATE_UNKNOWN (-1)
#define NS_UNKNOWN    UINT64_MAX

/* On x86, /proc rounds times down to these ticks. No kernel's own tick is longer. */
#define USER_HZ 100
#define TICK_NS ((double)NSEC_PER_SEC / USER_HZ)

enum source_id {
	SOURCE_SYSFS,
	SOURCE_BPF,
	SOURCE_MODULE,
	SOURCE_KVM,
	NR_SOURCES
};

/* Who attached the idle tracer. */
enum attachment {
	ATTACHMENT_UNKNOWN,
	ATTACHED_ALONE,
	ATTACHED_BESIDE_ANOTHER, /* we did, since another specctrl-top's would not do */
	ATTACHED_BY_ANOTHER,
};

struct source_status {
	bool on;
	enum attachment attachment;
	char hint[240]; /* what is missing, and how to get it */
};

struct state_counts {
	uint64_t entries;
	uint64_t asleep_ns;	 /* the tracer's takes in the open sleep, cpuidle's does not */
	uint64_t partner_ran_ns; /* the tracer's alone */
};

/* The register itself, and the bits in which it differed from the cache. */
struct reading {
	bool taken;
	uint64_t value;
	uint64_t drifted;
	uint64_t age_ns;
};

/* The vCPU that a CPU ran most since the sample before, time with IBRS counting for most. */
struct vcpu {
	int pid;
	int tid; /* 0 where none is known */
	int id;
	uint64_t exits, ibrs_exits; /* in that time */
};

/* The guest sampler's sums, which take in the open stretch of guest mode. */
struct guest_counts {
	uint64_t attached_ns; /* when they started from 0; itself 0 if there are none */
	uint64_t time_ns;
	uint64_t exits;
	uint64_t guest_ns, ibrs_min_ns, ibrs_max_ns;
	struct vcpu vcpu;
};

struct cpu_sample {
	bool watched;
	bool traced;	  /* @states are the tracer's, not cpuidle's */
	int partner;	  /* the sibling that partner_ran_ns is about, or -1 */
	uint64_t time_ns; /* when @states were read */
	struct state_counts states[NR_STATES];
	int state;	  /* a state, STATE_RUNNING or STATE_UNKNOWN */
	uint64_t open_ns; /* the open sleep is no longer than this, or NS_UNKNOWN */

	bool has_ticks;
	uint64_t idle_ticks, user_ticks, kernel_ticks;
	uint64_t guest_ticks; /* a part of user_ticks */
	uint64_t steal_ticks;
	struct guest_counts guest;

	bool has_run_delay;
	uint64_t run_delay_ms; /* for which threads have waited for it, by /proc/schedstat */

	bool has_cache;
	uint64_t cache;
	unsigned int seen_clear, seen_set; /* the states in which the cache was seen so */
	struct reading hardware;

	bool has_entries; /* the module's count, which takes in idle outside cpuidle */
	uint64_t entries;

	struct thread thread; /* the busiest of late */
};

struct sample {
	uint64_t time_ns; /* when the ticks were read */
	uint64_t wall_ns; /* the same, since 1970 */
	uint64_t run;	  /* when the program took its first sample, in ms since 1970; or 0 */
	uint64_t number;  /* in that run, from 1; or 0 if it is not known */
	struct source_status sources[NR_SOURCES];
	enum answer has_legacy_ibrs; /* the processor has, for guests to use */
	uint64_t pressure_ms; /* "some" of /proc/pressure/cpu, if there is no run delay; or 0 */
	struct machine machine;
	struct cpu_sample *cpus;	/* machine.nr_cpus of them */
	struct workload_time *workload; /* since the sample before, or NULL */
	struct sleeps *sleeps;		/* likewise */
};

/* Signed, as a reading of an open sleep can run a little ahead of its booking. */
static inline double rise(uint64_t before, uint64_t after)
{
	return (double)(int64_t)(after - before);
}

/* The same for a counter that may have been reset, which then has not grown. */
static inline double growth(uint64_t before, uint64_t after)
{
	return after > before ? (double)(after - before) : 0;
}

/* Makes a sample that knows nothing yet, of a copy of @machine. */
struct sample *sample_new(const struct machine *machine);
struct sample *sample_copy(const struct sample *sample);
void sample_free(struct sample *sample);

/* Rounds the CPUs' times to this. They are totals, so the error does not build up. */
#define ROUNDED_NS 10000
void sample_round(struct sample *sample);

const char *source_name(enum source_id id);

#endif
