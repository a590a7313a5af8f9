/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a task's entry in the thread tracer's table, gives out new ones, and keeps their names. */
#ifndef THREAD_ENTRY_BPF_H
#define THREAD_ENTRY_BPF_H

#include "thread_events.h"
#include "thread_name.bpf.h"

/* TIDs come in runs, so a probe must leave the run that it has hit. */
#define THREAD_PROBES 16
#define THREAD_STRIDE 4099

/* These stand in for a task's cookie: the name is good enough, or it is to be read again. */
#define ANY_COOKIE   0
#define STALE_COOKIE 1

/* A thread that exits younger than this is known by what started it. */
#define SHORT_LIFE_NS 10000000000ULL

/* That is the first of its ancestors to be this much older, or to be older than the tracer. */
#define SPAWNER_LEAD_NS 500000000
#define MAX_ANCESTORS	8

__u64 attached_at; /* since boot */

/*
 * The verifier allows few operations on a pointer that it knows, and forgets one that is negated.
 */
static __always_inline __u64 address_of(const void *pointer)
{
	__u64 address = (__u64)pointer;

	asm("%0 = -%0; %0 = -%0" : "+r"(address));
	return address;
}

static __always_inline __u64 name_cookie(struct task_struct *task)
{
	const __u64 *comm = (const __u64 *)task->comm;

	return comm[0] * 31 + comm[1] + address_of(task->cgroups) + task->prio;
}

static __always_inline void select_thread(struct traced_thread *thread, int selected, __u64 now)
{
	if (selected == (thread->selected_until == FOREVER))
		return;
	if (selected)
		thread->selected_from = now;
	thread->selected_until = selected ? FOREVER : now;
}

/* Returns 0 if the entry is not that of the task, which has the address of one that is gone. */
GLOBAL int read_thread(__u32 index, __u64 task, __u64 new_comm, __u64 now)
{
	struct thread_details *details = details_of(index);
	struct traced_thread *thread = thread_of(index);
	__u64 interval_start = tracer.interval_start;
	struct thread_name name;

	read_name(&name, (void *)task, (const char *)new_comm);
	if (!details || name.kernel_tid != details->name.kernel_tid ||
	    (details->name.born && name.born != details->name.born))
		return 0;
	/* A thread gives up its ids in our namespace before it has quite ended. */
	if (name.tid || !details->name.tid) {
		name.was_selected |= details->name.was_selected;
		details->name = name;
		select_thread(thread, name.selected, now);
	}
	thread->key = (thread->key & ~(KEY_REALTIME | KEY_KTHREAD)) |
		      name.is_realtime * KEY_REALTIME | name.is_kthread * KEY_KTHREAD;
	if (thread->interval_start != interval_start)
		thread->notable_stall_ns = 0;

	/* The reader may be taking the entry back just now, and looks again once it has. */
	WRITE_ONCE(thread->interval_start, interval_start);
	__sync_fetch_and_add(&thread->fence, 1);
	WRITE_ONCE(thread->task, task);
	return 1;
}

GLOBAL int claim_thread(__u32 tid, __u64 task)
{
	struct thread_name unkept;

	for (__u64 probe = 0; probe < THREAD_PROBES; probe++) {
		__u64 index = THREAD_INDEX(tid + probe * THREAD_STRIDE);
		struct traced_thread *thread = thread_of(index);
		struct thread_details *details;

		if (!try_claim(&thread->claims))
			continue;
		details = details_of(index);
		if (!details)
			break;
		__builtin_memset(details, 0, sizeof(*details));
		details->name.kernel_tid = tid;
		thread->key = KEY(KEY_THREAD, KEY_ID((thread->key | index) + NR_THREADS));
		thread->selected_until = 0;
		thread->wait.since = 0;
		read_thread(index, task, 0, 0);
		return index;
	}
	read_name(&unkept, (void *)task, NULL);
	return unkept.selected ? UNNAMED_SELECTED_INDEX : UNNAMED_INDEX;
}

/* Returns the index of the task's entry, or IDLE_INDEX if it has none. */
GLOBAL int look_up_thread(__u32 tid, __u64 task)
{
	for (__u64 probe = 0; probe < THREAD_PROBES; probe++)
		if (READ_ONCE(thread_of(tid + probe * THREAD_STRIDE)->task) == task)
			return THREAD_INDEX(tid + probe * THREAD_STRIDE);
	return IDLE_INDEX;
}

GLOBAL int find_thread_slowly(__u32 tid, __u64 task, __u64 cookie, __u64 now)
{
	__u32 index = look_up_thread(tid, task);
	struct traced_thread *thread = thread_of(index);

	if (index && thread->interval_start == tracer.interval_start &&
	    (cookie == ANY_COOKIE || cookie == thread->name_cookie))
		return index;
	if (index && !read_thread(index, task, 0, now)) {
		WRITE_ONCE(thread->task, 0);
		index = 0;
	}
	index = index ?: claim_thread(tid, task);
	if (cookie != ANY_COOKIE)
		thread_of(index)->name_cookie = cookie;
	return index;
}

/* A task's name is read once in an interval, and again whenever its cookie has changed. */
static __always_inline struct traced_thread *find_thread(struct task_struct *task, __u64 cookie,
							 __u64 now)
{
	struct traced_thread *thread = thread_of(task->pid);

	if (thread->task == (__u64)task && thread->interval_start == tracer.interval_start &&
	    (cookie == ANY_COOKIE || cookie == thread->name_cookie))
		return thread;
	return thread_of(find_thread_slowly(task->pid, address_of(task), cookie, now));
}

/* To move init, or kthreadd, would move all that the machine starts from then on. */
static __always_inline void find_spawner(struct thread_details *details, struct task_struct *task)
{
	struct task_struct *ancestor = BPF_CORE_READ(task, group_leader);

	for (int i = 0; i < MAX_ANCESTORS && BPF_CORE_READ(ancestor, tgid) > 2; i++) {
		__u64 born = start_time_of(ancestor);

		if (ancestor != task &&
		    (born < attached_at || born + SPAWNER_LEAD_NS < details->name.born)) {
			details->spawner = local_id(ancestor);
			details->spawner_born = born;
			bpf_core_read_str(&details->spawner_comm, sizeof(details->spawner_comm),
					  &ancestor->comm);
			return;
		}
		ancestor = BPF_CORE_READ(ancestor, real_parent, group_leader);
	}
}

GLOBAL int thread_exits(__u32 key, __u64 task, __u64 now)
{
	struct thread_details *details = details_of(key);

	if (!details || THREAD_INDEX(key) < NR_RESERVED_THREADS)
		return 0;
	if (bpf_ktime_get_boot_ns() - details->name.born < SHORT_LIFE_NS)
		find_spawner(details, (void *)task);
	WRITE_ONCE(thread_of(key)->task, 0);
	WRITE_ONCE(details->exited_at, now);
	return 0;
}

#endif
