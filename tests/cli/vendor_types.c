// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fields that our BPF programs read, in the shapes that vendors' kernels give them under their
 * own configurations. Define RHEL_8, RHEL_9 or UBUNTU_5_15. The order and the offsets are
 * arbitrary. Before you add a field, find it in the source of each of these kernels.
 */
typedef unsigned long long u64;

/* RHEL 8 keeps its ABI by putting a field that has changed into a union with the old one. */
#ifdef RHEL_8
#define REPLACED(field)        \
	union {                \
		struct {       \
			field; \
		};             \
	}
#else
#define REPLACED(field) field
#endif

struct upid {
	int nr;
	void *ns;
};

struct pid {
	unsigned int level;
	struct upid numbers[1];
};

struct kernfs_node {
	REPLACED(u64 id);
};

struct list_head {
	struct list_head *next;
};

struct cgroup_root {
	int hierarchy_id;
};

struct cgroup_subsys_state {
	struct cgroup *cgroup;
	struct cgroup_subsys_state *parent;
};

struct cgroup {
	struct cgroup_subsys_state self;
	struct kernfs_node *kn;
	struct cgroup_root *root;
};

struct cgrp_cset_link {
	struct cgroup *cgrp;
	struct list_head cgrp_link;
};

struct css_set {
	struct cgroup *dfl_cgrp;
	struct list_head cgrp_links;
};

struct task_group {
	struct cfs_rq **cfs_rq;
};

struct cfs_rq {
	struct rq *rq;
	struct task_group *tg;
	u64 throttled_clock_pelt_time;
#ifdef RHEL_9
	u64 throttled_clock_self_time;
#endif
	int throttle_count;
};

struct rt_rq {
	int rt_throttled;
};

struct rq {
	struct rt_rq rt;
	u64 clock_pelt;
	unsigned long lost_idle_time;
	struct task_struct *curr;
	struct cpuidle_state *idle_state;
};

struct sched_entity {
	struct cfs_rq *cfs_rq;
};

struct sched_rt_entity {
	unsigned short on_rq;
#ifdef RHEL_8 /* the only one with CONFIG_RT_GROUP_SCHED */
	struct rt_rq *rt_rq;
#endif
};

struct sched_dl_entity {
	unsigned int dl_throttled : 1;
	unsigned int dl_yielded : 1;
};

struct task_struct {
	REPLACED(unsigned int __state);
	unsigned int flags;
	int on_cpu, wake_cpu, on_rq;
	int prio, static_prio;
	unsigned int rt_priority, policy;
	struct sched_entity se;
	struct sched_rt_entity rt;
	struct sched_dl_entity dl;
	unsigned long atomic_flags;
	int pid, tgid;
	struct task_struct *real_parent, *group_leader;
	struct pid *thread_pid;
#ifdef RHEL_8
	u64 real_start_time;
#else
	u64 start_boottime;
#endif
	char comm[16];
	struct css_set *cgroups;
};

struct cpuinfo_topology {
	unsigned int apicid;
};

struct cpuinfo_x86 {
#ifdef RHEL_9
	struct cpuinfo_topology topo;
#else
	unsigned short apicid;
#endif
	unsigned int initialized : 1;
};

struct cpuidle_state {
	int (*enter)(void);
};

struct cpuidle_state_kobj {
	struct cpuidle_state *state;
};

struct cpuidle_device {
	struct cpuidle_state_kobj *kobjs[10];
};

struct hrtimer {
	void *function;
};

struct timer_list {
	void *function;
};

struct work_struct {
	void *func;
};

struct bpf_raw_tracepoint_args {
	u64 args[0];
};

struct bpf_iter__task {
	union {
		struct task_struct *task;
	};
};

/* The compiler describes only the types that are used. */
struct {
	struct task_struct task;
	struct pid pid;
	struct kernfs_node node;
	struct cgroup cgroup;
	struct cgroup_root root;
	struct cgrp_cset_link link;
	struct css_set css_set;
	struct task_group group;
	struct cfs_rq cfs_rq;
	struct rq rq;
	struct cpuinfo_x86 cpu;
	struct cpuidle_state state;
	struct cpuidle_state_kobj object;
	struct cpuidle_device device;
	struct hrtimer hrtimer;
	struct timer_list timer;
	struct work_struct work;
	struct bpf_iter__task visit;
	struct bpf_raw_tracepoint_args call;
} used;
