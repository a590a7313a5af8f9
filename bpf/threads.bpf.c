// SPDX-License-Identifier: GPL-2.0-only
/*
 * The thread tracer: who ran beside what, and who waited. Like the idle tracer it knows nothing
 * of IBRS. It needs the kernel's BTF, but none of its variables.
 */
#include "thread_name.bpf.h"
#include "thread_slot.h"

char LICENSE[] SEC("license") = "GPL";

#define IDLE_THREAD KEY(KEY_THREAD, 0)

__u64 cut;
__u64 lost_waits;
__u32 knows_throttling;
struct thread_answer answer;

#define MAPPED_ARRAY(name, value_type, count)           \
	struct {                                        \
		__uint(type, BPF_MAP_TYPE_ARRAY);       \
		__uint(map_flags, BPF_F_MMAPABLE);      \
		__uint(max_entries, count);             \
		__uint(key_size, sizeof(__u32));        \
		__uint(value_size, sizeof(value_type)); \
	} name SEC(".maps")

/* The loader sizes the first two: a slot and two books for each possible CPU. */
MAPPED_ARRAY(slots, struct thread_slot, 1);
MAPPED_ARRAY(all_books, struct thread_books, 2);
MAPPED_ARRAY(waits, struct thread_wait, NR_WAITS);

/* The kernel inlines a lookup in an array. */
static __always_inline void *element(void *array, __u32 index)
{
	return bpf_map_lookup_elem(array, &index);
}

static __always_inline struct thread_books *books_of(__u32 cpu, __u64 after_cut)
{
	return element(&all_books, cpu * 2 + CUT_BOOKS(after_cut));
}

struct event {
	struct thread_slot *slot;
	__u32 cpu;
	__u64 now;
};

/*
 * An interrupt that comes in the middle of another event is passed over, both its entry and its
 * exit, so its time goes to what it interrupted.
 */
static __always_inline int event_begin(struct event *event)
{
	event->cpu = bpf_get_smp_processor_id();
	event->slot = element(&slots, event->cpu);
	if (!event->slot || !event->slot->watched || event->slot->seq & 1)
		return 0;
	event->slot->seq++;
	barrier();
	event->now = bpf_ktime_get_ns();
	return 1;
}

/* From now on the CPU runs @thread. */
static __always_inline int event_end(const struct event *event, __u32 thread)
{
	struct thread_slot *slot = event->slot, *sibling = element(&slots, slot->sibling);
	struct thread_books *books;
	struct stretch stretch;

	if (sibling) {
		books = books_of(event->cpu, slot_change(slot, sibling, event->cpu, thread,
							 event->now, &cut, &stretch));
		if (books)
			books_add_stretch(books, &stretch);
	}
	barrier();
	slot->seq++;
	return 0;
}

/* Sets one of the things that may cover the running thread. */
#define set_context(layer, key)                                          \
	({                                                               \
		struct event event;                                      \
		if (event_begin(&event)) {                               \
			event.slot->layer = (key);                       \
			event_end(&event, event.slot->now.doing.thread); \
		}                                                        \
		0;                                                       \
	})

/*
 * Returns the key of the task that is to run, whose name is read once in an interval and again
 * when @stamp changes or is empty. @sums is left where its waits belong.
 */
static __always_inline __u32 name_thread(const struct event *event, struct task_struct *task,
					 __u32 key, struct stamp stamp, const char *new_comm,
					 struct wait_sums **sums)
{
	struct thread_books *books;
	struct named_thread *thread;
	struct thread_name unkept;

	/* The reader must see that we are in an event before we choose the books. */
	__sync_fetch_and_add(&event->slot->fence, 1);
	books = books_of(event->cpu, READ_ONCE(cut));
	event->slot->task = (__u64)task;
	*sums = NULL;
	if (!books || !KEY_ID(key))
		return IDLE_THREAD;

	books->used = 1;
	thread = books_find(books, key);
	if (!thread) {
		read_name(&unkept, task, new_comm);
		*sums = &books->unnamed_waits;
		return unkept.key | KEY_UNNAMED;
	}
	if (!stamp.css_set || thread->stamp.comm != stamp.comm ||
	    thread->stamp.css_set != stamp.css_set) {
		read_name(&thread->name, task, new_comm);
		thread->stamp = stamp;
		thread->named_at = event->now;
	}
	*sums = &thread->waits;
	return thread->name.key;
}

static __always_inline struct thread_wait *wait_of(__u32 kernel_tid)
{
	return element(&waits, kernel_tid % NR_WAITS);
}

static __always_inline void wait_begin(struct task_struct *task, __u64 now)
{
	__u32 kernel_tid = task->pid;
	struct thread_wait *wait = wait_of(kernel_tid);

	/* A thread that was preempted on its way to sleep may be woken while it waits. */
	if (!wait || wait->kernel_tid == kernel_tid)
		return;
	if (wait->kernel_tid)
		__sync_fetch_and_add(&lost_waits, 1);
	WRITE_ONCE(wait->kernel_tid, 0);
	barrier();
	wait->since = now;
	wait->task = (__u64)task;
	wait->booked_throttled_ns = 0;
	if (has_throttle_clock()) {
		struct cfs_rq *cfs_rq = task->se.cfs_rq;

		wait->cfs_rq = (__u64)cfs_rq;
		wait->throttle_clock = throttle_clock(DIRECT_READ, cfs_rq);
	}
	barrier();
	WRITE_ONCE(wait->kernel_tid, kernel_tid);
}

/* Frees the task's entry and returns it, if there is one. */
static __always_inline struct thread_wait *wait_forget(struct task_struct *task)
{
	__u32 kernel_tid = task->pid;
	struct thread_wait *wait = wait_of(kernel_tid);

	if (!wait || wait->kernel_tid != kernel_tid)
		return NULL;
	WRITE_ONCE(wait->kernel_tid, 0);
	return wait;
}

static __always_inline void wait_end(struct task_struct *task, struct wait_sums *sums, __u64 now)
{
	struct thread_wait *wait = wait_forget(task);
	__u64 clock = 0;

	if (!wait || !sums)
		return;
	if (has_throttle_clock()) {
		struct cfs_rq *cfs_rq = task->se.cfs_rq, *began_on = (void *)wait->cfs_rq;

		clock = throttle_clock(DIRECT_READ, cfs_rq);
		if ((__u64)cfs_rq != (__u64)began_on)
			clock = throttle_clock(BPF_CORE_READ, began_on);
	}
	wait_book(sums, wait, now, clock);
}

static __always_inline struct stamp stamp_of(struct task_struct *task)
{
	const __u64 *comm = (const __u64 *)task->comm;

	return (struct stamp){ comm[0] * 31 + comm[1], (__u64)task->cgroups };
}

SEC("tp_btf/sched_switch")
int on_switch(__u64 *args)
{
	struct task_struct *prev = (void *)args[1], *next = (void *)args[2];
	struct wait_sums *sums;
	struct event event;
	__u32 key;

	if (!event_begin(&event)) {
		wait_forget(next);
		return 0;
	}
	if (prev->pid && ((__u8)args[0] || task_is_runnable(DIRECT_READ, prev)))
		wait_begin(prev, event.now);
	key = name_thread(&event, next, thread_key(KEY_ID(next->pid), next->start_boottime),
			  stamp_of(next), NULL, &sums);
	if (key & KEY_SELECTED)
		wait_end(next, sums, event.now);
	else
		wait_forget(next);

	/* Under PREEMPT_RT a thread can be switched out of a softirq, or a handler. */
	event.slot->mode = 0;
	event.slot->softirq = 0;
	event.slot->hardirq = 0;
	return event_end(&event, key);
}

static __always_inline int wait_begin_if_watched(struct task_struct *task)
{
	struct thread_slot *slot = element(&slots, task->wake_cpu);

	if (slot && slot->watched && !BPF_CORE_READ_BITFIELD(task, on_cpu))
		wait_begin(task, bpf_ktime_get_ns());
	return 0;
}

SEC("tp_btf/sched_wakeup")
int on_wakeup(__u64 *args)
{
	return wait_begin_if_watched((void *)args[0]);
}

SEC("tp_btf/sched_wakeup_new")
int on_first_wakeup(__u64 *args)
{
	return wait_begin_if_watched((void *)args[0]);
}

/* Run once over all tasks, as one that is starved when we attach would never be heard of. */
SEC("iter/task")
int find_waiting(struct bpf_iter__task *visit)
{
	struct task_struct *task = visit->task;

	return task && task_is_runnable(DIRECT_READ, task) ? wait_begin_if_watched(task) : 0;
}

SEC("raw_tp/sched_process_fork")
int on_fork(struct bpf_raw_tracepoint_args *call)
{
	struct task_struct *parent = (void *)call->args[0], *child = (void *)call->args[1];
	__u8 inherited = read_mark(local_id(BPF_CORE_READ(parent, group_leader))) & MARK_PROCESS;
	__u8 *mark = mark_of(local_id(child));

	if (mark)
		*mark = inherited;
	return 0;
}

static __always_inline int name_running_thread(const char *new_comm)
{
	struct task_struct *task = (void *)bpf_get_current_task();
	__u32 key = thread_key(KEY_ID(BPF_CORE_READ(task, pid)),
			       BPF_CORE_READ(task, start_boottime));
	struct wait_sums *sums;
	struct event event;

	if (!event_begin(&event))
		return 1;
	return event_end(&event, name_thread(&event, task, key, (struct stamp){}, new_comm, &sums));
}

/* An exec comes this way too. Another thread's new name is found at its next switch, or sample. */
SEC("raw_tp/task_rename")
int on_rename(struct bpf_raw_tracepoint_args *call)
{
	if (call->args[0] == bpf_get_current_task())
		name_running_thread((const char *)call->args[1]);
	return 0;
}

/* Never attached. It is run once on each CPU, whose thread may never switch. */
SEC("raw_tp")
int record_current_task(void *unused)
{
	return name_running_thread(NULL);
}

static __always_inline __u32 idle_key(const struct thread_slot *slot, __u32 state)
{
	void *idle_state;

	/* While cpuidle is paused, the default idle routine reports itself as state 1 too. */
	if (state == 1 && slot->idle_state_field &&
	    !bpf_probe_read_kernel(&idle_state, sizeof(idle_state),
				   (void *)slot->idle_state_field) &&
	    !idle_state)
		state = STATE_DEFAULT;
	return state < NR_STATES ? KEY(KEY_IDLE, state) : 0;
}

SEC("raw_tp/cpu_idle")
int on_cpu_idle(struct bpf_raw_tracepoint_args *call)
{
	return set_context(mode, idle_key(event.slot, call->args[0]));
}

/* The rest are attached by the reader, some to several tracepoints. */
SEC("raw_tp")
int on_irq(struct bpf_raw_tracepoint_args *call)
{
	return set_context(hardirq, KEY(KEY_IRQ, KEY_ID(call->args[0])));
}

SEC("raw_tp")
int on_vector(struct bpf_raw_tracepoint_args *call)
{
	return set_context(hardirq, KEY(KEY_VECTOR, KEY_ID(call->args[0])));
}

SEC("raw_tp")
int on_hardirq_exit(void *unused)
{
	return set_context(hardirq, 0);
}

SEC("raw_tp")
int on_softirq(struct bpf_raw_tracepoint_args *call)
{
	return set_context(softirq, KEY(KEY_SOFTIRQ, KEY_ID(call->args[0])));
}

SEC("raw_tp")
int on_softirq_exit(void *unused)
{
	return set_context(softirq, 0);
}

SEC("raw_tp")
int on_guest(void *unused)
{
	return set_context(mode, KEY(KEY_GUEST, event.slot->now.doing.thread & (ROW_OWN - 1)));
}

SEC("raw_tp")
int on_guest_exit(void *unused)
{
	return set_context(mode, 0);
}

/* Never attached. The reader runs it first of all, as itself. */
SEC("raw_tp")
int init_reader(void *unused)
{
	learn_pid_namespace();
	knows_throttling = has_throttle_clock();
	return 0;
}

/* Never attached. Tells the reader of the task at the address in the first argument. */
SEC("raw_tp")
int describe(struct bpf_raw_tracepoint_args *call)
{
	struct task_struct *task = (void *)call->args[0];

	read_name(&answer.name, task, NULL);
	answer.cpu = BPF_CORE_READ(task, wake_cpu);
	answer.waiting = task_is_runnable(BPF_CORE_READ, task) &&
			 !BPF_CORE_READ_BITFIELD_PROBED(task, on_cpu);
	answer.throttled = has_throttle_clock() && BPF_CORE_READ(task, se.cfs_rq, throttle_count);
	return 0;
}
