// SPDX-License-Identifier: GPL-2.0-only
/*
 * The thread tracer: who ran beside what, and who waited behind whom. Like the idle tracer it knows
 * nothing of IBRS. It needs the kernel's BTF, but none of its variables.
 */
#include "thread_entry.bpf.h"
#include "throttle.bpf.h"

char LICENSE[] SEC("license") = "GPL";

struct work_struct {
	void *func;
} __attribute__((preserve_access_index));

const volatile __u32 nr_cpus;
const volatile __u64 nr_idle_slots; /* 0 without an idle tracer */

struct thread_tracer_state tracer;
__u32 knows_throttling;
struct thread_answer answer;
char function_name[64];

#define MAPPED_ARRAY(name, value_type, count)           \
	struct {                                        \
		__uint(type, BPF_MAP_TYPE_ARRAY);       \
		__uint(map_flags, BPF_F_MMAPABLE);      \
		__uint(max_entries, count);             \
		__uint(key_size, sizeof(__u32));        \
		__uint(value_size, sizeof(value_type)); \
	} name SEC(".maps")

/* The loader sizes the first. */
MAPPED_ARRAY(cpus, struct traced_cpu, 1);
MAPPED_ARRAY(all_details, struct thread_details, NR_THREADS);
MAPPED_ARRAY(spills, struct spill, 2);

/* The loader puts the idle tracer's own in its place, whose one value is all of the slots. */
MAPPED_ARRAY(idle_slots, struct idle_slot, 1);

/* The kernel inlines a lookup in an array. */
static __always_inline void *element(void *array, __u32 index)
{
	return bpf_map_lookup_elem(array, &index);
}

static __always_inline struct traced_cpu *traced_cpu(__u32 cpu)
{
	return element(&cpus, cpu);
}

static __always_inline struct thread_details *details_of(__u32 thread)
{
	return element(&all_details, THREAD_INDEX(thread));
}

static __always_inline struct spill *spill_of(__u64 interval_start)
{
	return element(&spills, STATS_OF(interval_start));
}

static __always_inline struct traced_cpu *watched_cpu(__u32 number)
{
	struct traced_cpu *cpu = traced_cpu(number);

	return cpu && cpu->watched ? cpu : NULL;
}

static __always_inline int begin_untimed(struct event *event)
{
	__u32 number = bpf_get_smp_processor_id();
	struct traced_cpu *cpu = watched_cpu(number);

	return cpu && event_begin(event, cpu, number);
}

static __always_inline int begin_here(struct event *event)
{
	if (!begin_untimed(event))
		return 0;
	event->now = bpf_ktime_get_ns();
	return 1;
}

/* Sets one of the things that may cover the running thread. */
#define set_context(layer, key)                                                 \
	({                                                                      \
		struct event event;                                             \
		if (begin_here(&event)) {                                       \
			event.cpu->layer = (key);                               \
			context_changes(&event, event.cpu->now.context.thread); \
			event_end(&event);                                      \
		}                                                               \
		0;                                                              \
	})

static __always_inline int may_begin_wait(struct traced_thread *thread)
{
	/* A thread that was preempted on its way to sleep may be woken while it waits. */
	if (thread->selected_until != FOREVER || thread->wait.since)
		return 0;
	if (thread->task)
		return 1;
	__sync_fetch_and_add(&tracer.lost_waits, 1);
	return 0;
}

#define note_throttle_clock(read, wait, queue)                          \
	({                                                              \
		struct cfs_rq *__queue = (queue);                       \
		(wait)->cfs_rq = (__u64)__queue;                        \
		(wait)->throttle_clock = throttle_clock(read, __queue); \
		if (throttle_clock_is_scaled())                         \
			(wait)->pelt_clock = pelt_clock(__queue);       \
	})

static __always_inline __u64 throttled_since(const struct wait *wait)
{
	struct cfs_rq *cfs_rq = (void *)wait->cfs_rq;
	__u64 ns;

	if (!has_throttle_clock())
		return 0;
	ns = ns_between(wait->throttle_clock, throttle_clock(BPF_CORE_READ, cfs_rq));
	if (!throttle_clock_is_scaled() || !ns)
		return ns;
	return unscale(ns, ns_between(wait->pelt_clock, pelt_clock(cfs_rq)),
		       ns_between(wait->since, bpf_ktime_get_ns()));
}

/* The same for a task that is in hand, which costs less unless it has changed its cgroup. */
static __always_inline __u64 throttled_ns(const struct wait *wait, struct task_struct *task)
{
	struct cfs_rq *cfs_rq;

	if (!has_throttle_clock())
		return 0;
	cfs_rq = task_cfs_rq(DIRECT_READ, task);
	if (throttle_clock_is_scaled() || (__u64)cfs_rq != wait->cfs_rq)
		return throttled_since(wait);
	return throttle_clock(DIRECT_READ, cfs_rq) - wait->throttle_clock;
}

static __always_inline void switch_out(const struct event *event, struct task_struct *prev,
				       __u32 key, int preempted)
{
	struct traced_thread *thread = thread_of(key);
	__u64 state = task_state(DIRECT_READ, prev);

	thread->wait.since = 0;
	if ((preempted || !state) && may_begin_wait(thread) &&
	    !(key & KEY_REALTIME && has_yielded_its_period((void *)prev))) {
		if (has_throttle_clock())
			note_throttle_clock(DIRECT_READ, &thread->wait,
					    task_cfs_rq(DIRECT_READ, prev));
		wait_begin(thread, event->number, event->now, 0);
	}
	thread_leaves(event, key);
	if (state == TASK_DEAD)
		thread_exits(key, address_of(prev), event->now);
}

SEC("tp_btf/sched_switch")
int on_switch(__u64 *args)
{
	struct task_struct *prev = (void *)args[1], *next = (void *)args[2];
	struct traced_thread *thread;
	struct event event;
	struct turn last;

	if (!begin_here(&event))
		return 0;
	thread = next->pid ? find_thread(next, name_cookie(next), event.now) :
			     thread_of(IDLE_INDEX);
	last = thread_switches(&event, thread->key);
	switch_out(&event, prev, last.context.thread, (__u8)args[0]);
	if (thread->wait.since)
		wait_end(&event, thread, last, throttled_ns(&thread->wait, next));
	return event_end(&event);
}

/* A real-time thread that is woken has yet to preempt what runs, unless its budget forbids that. */
static __always_inline void join_queue(struct traced_thread *thread, struct task_struct *task,
				       struct traced_cpu *cpu, __u32 number, __u64 now)
{
	wait_begin(thread, number, now, wait_joins(cpu));
	if (thread->key & KEY_REALTIME && rt_budget_is_spent((void *)task))
		thread->wait.woken_behind = 0;
}

static __always_inline int wake(struct task_struct *task)
{
	struct traced_cpu *cpu = watched_cpu(task->wake_cpu);
	struct traced_thread *thread;

	if (!cpu || BPF_CORE_READ_BITFIELD(task, on_cpu))
		return 0;
	thread = find_thread(task, ANY_COOKIE, 0);
	if (!may_begin_wait(thread))
		return 0;
	if (has_throttle_clock())
		note_throttle_clock(DIRECT_READ, &thread->wait, task_cfs_rq(DIRECT_READ, task));
	join_queue(thread, task, cpu, task->wake_cpu, bpf_ktime_get_ns());
	return 0;
}

SEC("tp_btf/sched_wakeup")
int on_wakeup(__u64 *args)
{
	return wake((void *)args[0]);
}

SEC("tp_btf/sched_wakeup_new")
int on_first_wakeup(__u64 *args)
{
	return wake((void *)args[0]);
}

/* Run once over all tasks, as one that is starved when we attach would never be heard of. */
SEC("iter/task")
int find_waiting(struct bpf_iter__task *visit)
{
	struct task_struct *task = visit->task;

	return task && !task_state(DIRECT_READ, task) ? wake(task) : 0;
}

/* The CPU that moves a thread books its wait so far, whether or not that CPU is watched. */
static __always_inline void move_wait(struct traced_thread *thread, __u32 to, __u64 now)
{
	__u32 number = bpf_get_smp_processor_id();
	struct traced_cpu *cpu = traced_cpu(number);
	struct event event = { .interval_start = tracer.interval_start };
	int may_write = cpu && event_begin(&event, cpu, number);

	if (may_write) {
		fence(cpu);
		join_interval(&event);
	}
	wait_migrate(may_write ? number : NO_WRITER, thread, to,
		     later_of(now, event.interval_start), event.interval_start,
		     throttled_since(&thread->wait));
	if (may_write)
		event_end(&event);
}

/* A thread that is being woken is not yet on a run queue, and its wake-up will tell of it. */
SEC("tp_btf/sched_migrate_task")
int on_migration(__u64 *args)
{
	struct task_struct *task = (void *)args[0];
	struct traced_cpu *to = watched_cpu(args[1]);
	struct traced_thread *thread;

	if (!BPF_CORE_READ_BITFIELD(task, on_rq) || (!to && !watched_cpu(task->wake_cpu)))
		return 0;
	thread = find_thread(task, ANY_COOKIE, 0);
	if (thread->wait.since)
		move_wait(thread, args[1], bpf_ktime_get_ns());
	else if (to && !task_state(DIRECT_READ, task) && may_begin_wait(thread))
		join_queue(thread, task, to, args[1], bpf_ktime_get_ns());
	if (has_throttle_clock())
		note_throttle_clock(BPF_CORE_READ, &thread->wait,
				    cfs_rq_on(task_cfs_rq(BPF_CORE_READ, task), args[1]));
	return 0;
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

/* Returns 1 if the CPU was in the middle of an event. */
static __always_inline int name_running_thread(const char *new_comm)
{
	struct task_struct *task = (void *)bpf_get_current_task();
	__u32 tid = BPF_CORE_READ(task, pid), index = IDLE_INDEX;
	struct event event;

	if (!begin_here(&event))
		return 1;
	if (tid)
		index = find_thread_slowly(tid, (__u64)task, STALE_COOKIE, event.now);
	if (new_comm && index >= NR_RESERVED_THREADS)
		read_thread(index, (__u64)task, (__u64)new_comm, event.now);
	context_changes(&event, thread_of(index)->key);
	return event_end(&event);
}

/* An exec comes this way too. The task does not have its new name yet. */
SEC("raw_tp/task_rename")
int on_rename(struct bpf_raw_tracepoint_args *call)
{
	struct task_struct *task = (void *)call->args[0];
	__u32 index;

	if ((__u64)task == bpf_get_current_task()) {
		name_running_thread((const char *)call->args[1]);
		return 0;
	}
	index = look_up_thread(BPF_CORE_READ(task, pid), (__u64)task);
	if (index)
		read_thread(index, (__u64)task, call->args[1], bpf_ktime_get_ns());
	return 0;
}

GLOBAL int read_running_thread_of(__u32 number, __u64 leader, __u64 now)
{
	struct traced_cpu *cpu = watched_cpu(number);
	struct task_struct *task;
	__u32 key;

	if (!cpu)
		return 0;
	key = READ_ONCE(cpu->now.context.thread);
	task = (void *)READ_ONCE(thread_of(key)->task);
	if (task && (__u64)BPF_CORE_READ(task, group_leader) == leader)
		read_thread(key, (__u64)task, 0, now);
	return 0;
}

/* The process's threads that are not running are found to have moved when they next run. */
SEC("raw_tp")
int on_cgroup_attach(struct bpf_raw_tracepoint_args *call)
{
	struct task_struct *leader = BPF_CORE_READ((struct task_struct *)call->args[2],
						   group_leader);
	__u64 now = bpf_ktime_get_ns();

	for (__u32 number = 0; number < nr_cpus; number++)
		read_running_thread_of(number, (__u64)leader, now);
	return 0;
}

/* Never attached. It is run once on each CPU, whose thread may never switch. */
SEC("raw_tp")
int record_current_task(void *unused)
{
	return name_running_thread(NULL);
}

static __always_inline __u32 idle_key(const struct traced_cpu *cpu, __u32 state)
{
	void *idle_state;

	/* While cpuidle is paused, the default idle routine reports itself as state 1 too. */
	if (state == 1 && cpu->idle_state_field &&
	    !bpf_probe_read_kernel(&idle_state, sizeof(idle_state),
				   (void *)cpu->idle_state_field) &&
	    !idle_state)
		state = STATE_DEFAULT;
	return state < NR_STATES ? KEY(KEY_IDLE, state) : 0;
}

/*
 * The idle tracer was attached first, and so has just read the clock for this same event. Its slot
 * shows whether it has, as the kernel may skip a program.
 */
static __always_inline __u64 time_of_idle_event(const struct event *event)
{
	struct idle_slot *slot = element(&idle_slots, 0);
	__u32 last_seq = event->cpu->idle_seq;
	__u64 number = event->number;

	/* An older verifier must see the bound on the very register that is added. */
	barrier_var(number);
	if (!slot || number >= nr_idle_slots)
		return bpf_ktime_get_ns();
	slot += number;
	event->cpu->idle_seq = slot->seq;
	if (slot->seq != last_seq + 2 || clock_is_asleep(slot->clock) != !!event->cpu->mode)
		return bpf_ktime_get_ns();
	return slot->since;
}

SEC("raw_tp/cpu_idle")
int on_cpu_idle(struct bpf_raw_tracepoint_args *call)
{
	struct event event;

	if (!begin_untimed(&event))
		return 0;
	event.cpu->mode = idle_key(event.cpu, call->args[0]);
	event.now = time_of_idle_event(&event);
	context_changes(&event, event.cpu->now.context.thread);
	return event_end(&event);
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
	return set_context(mode, KEY_AS(KEY_GUEST, event.cpu->now.context.thread));
}

SEC("raw_tp")
int on_guest_exit(void *unused)
{
	return set_context(mode, 0);
}

static __always_inline struct thread_details *running_details(void)
{
	struct traced_cpu *cpu = watched_cpu(bpf_get_smp_processor_id());

	return cpu ? details_of(cpu->now.context.thread) : NULL;
}

SEC("raw_tp/workqueue_execute_start")
int on_work(struct bpf_raw_tracepoint_args *call)
{
	struct thread_details *details = running_details();

	if (details) {
		details->work_since = bpf_ktime_get_ns();
		details->work = (__u64)BPF_CORE_READ((struct work_struct *)call->args[0], func);
	}
	return 0;
}

SEC("raw_tp/workqueue_execute_end")
int on_work_end(void *unused)
{
	struct thread_details *details = running_details();
	__u64 ns;

	if (!details || !details->work)
		return 0;
	ns = bpf_ktime_get_ns() - details->work_since;
	if (ns > details->longest_work_ns) {
		details->longest_work = details->work;
		details->longest_work_ns = ns;
	}
	details->work = 0;
	return 0;
}

/* The rest are never attached. The reader runs this one first of all, as itself. */
SEC("raw_tp")
int init_reader(struct bpf_raw_tracepoint_args *call)
{
	learn_pid_namespace(call->args[0]);
	attached_at = bpf_ktime_get_boot_ns();
	knows_throttling = has_throttle_clock();
	tracer.has_fair_server = has_fair_server();
	return 0;
}

/* The reader could be preempted between reading the clock and storing it, and this cannot. */
SEC("raw_tp")
int start_interval(void *unused)
{
	answer.boot_ns = bpf_ktime_get_boot_ns();
	WRITE_ONCE(tracer.interval_start,
		   bpf_ktime_get_ns() / 2 * 2 + !STATS_OF(tracer.interval_start));
	return 0;
}

/* Reads afresh the thread whose index is the first argument, and tells the reader how it stands. */
SEC("raw_tp")
int describe(struct bpf_raw_tracepoint_args *call)
{
	struct traced_thread *thread = thread_of(call->args[0]);
	struct task_struct *task = (void *)READ_ONCE(thread->task);
	struct cfs_rq *cfs_rq = (void *)thread->wait.cfs_rq;

	answer.waiting = task && read_thread(call->args[0], (__u64)task, 0, bpf_ktime_get_ns()) &&
			 (!task_state(BPF_CORE_READ, task) ||
			  BPF_CORE_READ_BITFIELD_PROBED(task, on_rq));
	/* find_waiting() may race with a switch, and leave a second entry that no event finds. */
	if (look_up_thread(BPF_CORE_READ(task, pid), (__u64)task) != THREAD_INDEX(call->args[0]))
		answer.waiting = 0;
	answer.throttled_ns = throttled_since(&thread->wait);
	if (has_throttle_clock() && BPF_CORE_READ(cfs_rq, throttle_count))
		answer.throttled_ns = FOREVER;
	return 0;
}

/* This is loaded only from Linux 5.13. It names the function at the first argument. */
SEC("raw_tp")
int name_function(struct bpf_raw_tracepoint_args *call)
{
	return print_function_name(function_name, sizeof(function_name), call->args[0]);
}
