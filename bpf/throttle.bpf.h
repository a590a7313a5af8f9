/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads whether a task's budget holds it back: its cgroup's quota, or the real-time one. */
#ifndef THROTTLE_BPF_H
#define THROTTLE_BPF_H

#include "thread_name.bpf.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct task_group {
	struct cfs_rq **cfs_rq;
};

struct cfs_rq {
	__u64 throttled_clock_self_time; /* Linux 6.6 */
	__u64 throttled_clock_pelt_time;
	__u64 throttled_clock_task_time; /* its name until Linux 5.19 */
	int throttle_count;
	struct rq *rq;
	struct task_group *tg;
};

struct rt_rq {
	int rt_throttled;
};

struct sched_entity {
	struct cfs_rq *cfs_rq;
};

struct sched_rt_entity {
	struct rt_rq *rt_rq; /* with CONFIG_RT_GROUP_SCHED */
};

struct sched_dl_entity {
	unsigned int dl_throttled : 1;
	unsigned int dl_yielded : 1;
};

struct rq {
	struct rt_rq rt;
	struct sched_dl_entity fair_server; /* Linux 6.12 */
	__u64 clock_pelt;
	unsigned long lost_idle_time;
	int cpu;
};

struct task_struct___budgets {
	struct sched_entity se;
	struct sched_rt_entity rt;
	struct sched_dl_entity dl;
};

#pragma clang attribute pop

#define task_cfs_rq(read, task) read((struct task_struct___budgets *)(task), se.cfs_rq)

#define cfs_rq_has(field) bpf_core_field_exists(struct cfs_rq, field)

#define has_throttle_clock()                                                               \
	(cfs_rq_has(throttled_clock_self_time) || cfs_rq_has(throttled_clock_pelt_time) || \
	 cfs_rq_has(throttled_clock_task_time))

/* How long a run queue has been held back by its own cgroup's cpu.max, or an ancestor's. */
#define throttle_clock(read, cfs_rq)                                                       \
	(cfs_rq_has(throttled_clock_self_time) ? read(cfs_rq, throttled_clock_self_time) : \
	 cfs_rq_has(throttled_clock_pelt_time) ? read(cfs_rq, throttled_clock_pelt_time) : \
						 read(cfs_rq, throttled_clock_task_time))

/*
 * Before Linux 6.6 that is kept by the PELT clock, which runs slower on a busy CPU that is not at
 * its highest frequency. The kernel keeps no such sum in real time for each CPU.
 */
#define throttle_clock_is_scaled() \
	(!cfs_rq_has(throttled_clock_self_time) && cfs_rq_has(throttled_clock_pelt_time))

#define SCALE_SHIFT 16

static __always_inline __u64 pelt_clock(struct cfs_rq *cfs_rq)
{
	struct rq *rq = BPF_CORE_READ(cfs_rq, rq);

	return BPF_CORE_READ(rq, clock_pelt) - BPF_CORE_READ(rq, lost_idle_time);
}

/* A wait of @real_ns took @pelt_ns by that clock. It was throttled for the same part of both. */
static __always_inline __u64 unscale(__u64 throttled_ns, __u64 pelt_ns, __u64 real_ns)
{
	if (throttled_ns >= pelt_ns)
		return real_ns;
	return ((throttled_ns << SCALE_SHIFT) / pelt_ns * real_ns) >> SCALE_SHIFT;
}

#define has_fair_server() bpf_core_field_exists(struct rq, fair_server)

/* The same cgroup's run queue on another CPU, or @cfs_rq itself if that cannot be found. */
static __always_inline struct cfs_rq *cfs_rq_on(struct cfs_rq *cfs_rq, __u32 cpu)
{
	struct cfs_rq *other = NULL;

	if (!bpf_core_field_exists(struct task_group, cfs_rq))
		return cfs_rq;
	bpf_probe_read_kernel(&other, sizeof(other), BPF_CORE_READ(cfs_rq, tg, cfs_rq) + cpu);
	return BPF_CORE_READ(other, tg) == BPF_CORE_READ(cfs_rq, tg) ? other : cfs_rq;
}

/* Whether a real-time task that is being woken finds its budget spent. */
static __always_inline int rt_budget_is_spent(struct task_struct___budgets *task)
{
	if (BPF_CORE_READ_BITFIELD_PROBED(task, dl.dl_throttled))
		return 1;
	if (!bpf_core_field_exists(struct rt_rq, rt_throttled))
		return 0;
	if (bpf_core_field_exists(task->rt.rt_rq))
		return BPF_CORE_READ(task, rt.rt_rq, rt_throttled);
	return has_throttle_clock() && BPF_CORE_READ(task, se.cfs_rq, rq, rt.rt_throttled);
}

/* A deadline task yields to rest until its next period, though it stays runnable. */
static __always_inline int has_yielded_its_period(struct task_struct___budgets *task)
{
	return BPF_CORE_READ_BITFIELD_PROBED(task, dl.dl_yielded);
}

#endif
