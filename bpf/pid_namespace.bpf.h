/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives a task's ids as they are in the pid namespace of the tool that reads them. */
#ifndef PID_NAMESPACE_BPF_H
#define PID_NAMESPACE_BPF_H

#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct upid {
	int nr;
	void *ns;
};

struct pid {
	unsigned int level;
	struct upid numbers[];
};

struct task_struct___ids {
	int pid;
	void *group_leader;
	struct pid *thread_pid;
};

#pragma clang attribute pop

/* The reader's pid namespace. The first one is at level 0. */
__u64 pid_level;
void *pid_namespace;

static __always_inline struct upid *upid_at(struct pid *pid, __u64 level)
{
	return (void *)pid + bpf_core_field_offset(pid->numbers) +
	       level * bpf_core_type_size(struct upid);
}

/* To be called by the reader itself, whose ids are of a namespace @levels_up from its own. */
static __always_inline void learn_pid_namespace(__u64 levels_up)
{
	struct task_struct___ids *task = (void *)bpf_get_current_task();
	struct pid *pid = BPF_CORE_READ(task, thread_pid);
	__u64 own_level = BPF_CORE_READ(pid, level);
	__u64 level = own_level > levels_up ? own_level - levels_up : 0;
	struct upid *upid = upid_at(pid, level);

	pid_level = level;
	pid_namespace = BPF_CORE_READ(upid, ns);
}

/* A task's id as the reader knows it, or 0 for one outside the reader's namespace. */
static __noinline __u32 local_id(void *address)
{
	struct task_struct___ids *task = address;
	struct upid *upid;
	struct pid *pid;

	if (!pid_level)
		return BPF_CORE_READ(task, pid);
	pid = BPF_CORE_READ(task, thread_pid);
	upid = upid_at(pid, pid_level);
	if (BPF_CORE_READ(pid, level) < pid_level || BPF_CORE_READ(upid, ns) != pid_namespace)
		return 0;
	return BPF_CORE_READ(upid, nr);
}

/* The same for its process. */
static __always_inline __u32 local_tgid(void *task)
{
	return local_id(BPF_CORE_READ((struct task_struct___ids *)task, group_leader));
}

#endif
