/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a task for the thread and sleep tracers: who it is, and whether it is of the workload. */
#ifndef THREAD_NAME_BPF_H
#define THREAD_NAME_BPF_H

#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "cgroup.bpf.h"
#include "pid_namespace.bpf.h"
#include "thread_selection.h"

/* As in linux/sched.h and linux/sched/prio.h. */
#define PF_KTHREAD   0x00200000
#define TASK_DEAD    0x80
#define MAX_RT_PRIO  100
#define DEFAULT_PRIO 120

/* Bits of a task's atomic_flags, as in linux/sched.h. */
#define PFA_SPEC_SSB_DISABLE	   3
#define PFA_SPEC_SSB_FORCE_DISABLE 4

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct task_struct {
	unsigned int __state;
	int on_cpu;
	int wake_cpu;
	int on_rq;
	unsigned int flags;
	int prio, static_prio;
	unsigned int rt_priority, policy;
	unsigned long atomic_flags;
	int pid;
	int tgid;
	struct task_struct *real_parent;
	struct task_struct *group_leader;
	__u64 start_boottime;
	char comm[16];
	struct css_set *cgroups;
};

struct task_struct___until_5_14 {
	long state;
};

/* RHEL 8 still has this name. */
struct task_struct___until_5_5 {
	__u64 real_start_time;
};

struct bpf_iter__task {
	struct task_struct *task;
};

#pragma clang attribute pop

const volatile struct thread_selection selection;

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__uint(max_entries, NR_MARKS / MARKS_PER_LINE);
	__type(key, __u32);
	__type(value, struct mark_line);
} mark_lines SEC(".maps");

static __always_inline __u8 *mark_of(__u32 id)
{
	__u32 index = id / MARKS_PER_LINE;
	struct mark_line *line = bpf_map_lookup_elem(&mark_lines, &index);

	return line ? &line->marks[id % MARKS_PER_LINE] : NULL;
}

static __always_inline __u8 read_mark(__u32 id)
{
	__u8 *mark = mark_of(id);

	return mark ? *mark : 0;
}

static __always_inline int is_selected_comm(const __u64 *words)
{
	for (__u32 i = 0; i < MAX_SELECTED_NAMES && i < selection.nr_comms; i++)
		if (words[0] == selection.comms[i][0] && words[1] == selection.comms[i][1])
			return 1;
	return 0;
}

static __always_inline int is_selected(const struct thread_name *name)
{
	if (selection.everything)
		return 1;
	if (selection.by_marks &&
	    (read_mark(name->pid) & MARK_PROCESS || read_mark(name->tid) & MARK_THREAD))
		return 1;
	return is_selected_comm(name->comm.words) || is_selected_comm(name->process_comm.words);
}

static __always_inline void read_cgroups(struct thread_name *name, struct task_struct *task)
{
	__u64 set = (__u64)BPF_CORE_READ(task, cgroups);
	int is_new = 0;

#pragma unroll
	for (int i = 0; i < NR_CGROUP_IDS; i++) {
		struct cgroup *cgroup;

		if (selection.hierarchies[i] == NO_HIERARCHY)
			continue;
		cgroup = cgroup_in((void *)set, selection.hierarchies[i]);
		name->cgroups[i] = cgroup_id(cgroup);
		if (!selection.by_cgroups)
			continue;
		name->selected |= cgroup_is_selected((__u64)cgroup, i);
		is_new |= name->cgroups[i] > settled_cgroup_ids[i];
	}
	name->was_selected = name->selected;
	name->selected |= is_new;
}

/* When the task started, since boot. */
static __always_inline __u64 start_time_of(struct task_struct *task)
{
	if (bpf_core_field_exists(task->start_boottime))
		return BPF_CORE_READ(task, start_boottime);
	return BPF_CORE_READ((struct task_struct___until_5_5 *)task, real_start_time);
}

/* @task may have been freed. @new_comm, unless NULL, is the name that it is about to be given. */
static __noinline void read_name(struct thread_name *name, struct task_struct *task,
				 const char *new_comm)
{
	struct task_struct *leader = BPF_CORE_READ(task, group_leader);
	__u32 kernel_tid = BPF_CORE_READ(task, pid);
	__u64 flags = BPF_CORE_READ(task, atomic_flags);

	/* The verifiers of RHEL 8 and Ubuntu 5.15 refuse to copy padding that is unwritten. */
	__builtin_memset(name, 0, sizeof(*name));
	name->ssbd = flags >> PFA_SPEC_SSB_DISABLE & 1;
	name->ssbd_forced = flags >> PFA_SPEC_SSB_FORCE_DISABLE & 1;
	name->is_kthread = !!(BPF_CORE_READ(task, flags) & PF_KTHREAD);
	name->is_realtime = BPF_CORE_READ(task, prio) < MAX_RT_PRIO;
	name->policy = BPF_CORE_READ(task, policy);
	name->rt_priority = BPF_CORE_READ(task, rt_priority);
	name->nice = BPF_CORE_READ(task, static_prio) - DEFAULT_PRIO;
	name->kernel_tid = kernel_tid;
	name->pid = local_id(leader);
	name->tid = local_id(task);
	name->parent = local_id(BPF_CORE_READ(leader, real_parent, group_leader));
	name->born = start_time_of(task);

	if (new_comm)
		bpf_probe_read_kernel_str(&name->comm, sizeof(name->comm), new_comm);
	else
		bpf_core_read_str(&name->comm, sizeof(name->comm), &task->comm);
	if (kernel_tid == BPF_CORE_READ(task, tgid))
		name->process_comm = name->comm;
	else
		bpf_core_read_str(&name->process_comm, sizeof(name->process_comm), &leader->comm);

	name->selected = is_selected(name);
	read_cgroups(name, task);
}

static __always_inline int print_function_name(char *name, __u32 size, __u64 address)
{
	static const char format[] = "%ps";

	bpf_snprintf(name, size, format, &address, sizeof(address));
	return 0;
}

/* @read is how a field is read: directly where the verifier knows the type, which costs less. */
#define DIRECT_READ(pointer, field) ((pointer)->field)

/* It is 0 for a task that is runnable. */
#define task_state(read, task)                                \
	(bpf_core_field_exists(struct task_struct, __state) ? \
		 read(task, __state) :                        \
		 read((struct task_struct___until_5_14 *)(task), state))

#endif
