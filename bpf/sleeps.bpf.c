// SPDX-License-Identifier: GPL-2.0-only
/*
 * The sleep tracer: how long each sleep lasted, and what ended it. A state that is entered with
 * interrupts on takes its interrupt before the exit event, and any other takes it after. So the
 * waker is the first interrupt after the entry event, whichever side of the exit it falls on.
 */
#include "sleep_key.h"
#include "thread_name.bpf.h"

char LICENSE[] SEC("license") = "GPL";

#define LOCAL_TIMER_VECTOR 0xec

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct hrtimer {
	void *function;
};

struct timer_list {
	void *function;
};

#pragma clang attribute pop

/* Set by the reader. The edges rise, and those that it has no use for are 0. */
__u32 edges_us[NR_SLEEP_EDGES];
__u32 writes_odd;

__u64 lost;
char function_name[64];

/* The loader sizes all three maps. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(struct sleep_slot));
} slots SEC(".maps");

/* The reader empties one while we write the other. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(struct sleep_key));
	__uint(value_size, sizeof(struct sleep_sums));
} even_sums SEC(".maps"), odd_sums SEC(".maps");

static __always_inline struct sleep_slot *own_slot(void)
{
	__u32 cpu = bpf_get_smp_processor_id();
	struct sleep_slot *slot = bpf_map_lookup_elem(&slots, &cpu);

	return slot && slot->watched ? slot : NULL;
}

static __always_inline __u32 bin_of(__u64 ns)
{
	__u32 from_us = 0;

	for (int i = 1; i < NR_SLEEP_EDGES; i++) {
		__u64 edge_us = edges_us[i];

		if (!edge_us || ns < edge_us * 1000)
			break;
		from_us = edge_us;
	}
	return from_us;
}

/* Only this CPU writes its keys, and with interrupts off. @next may be NULL. */
static __always_inline void book(struct sleep_slot *slot, struct task_struct *next)
{
	void *map = READ_ONCE(writes_odd) ? (void *)&odd_sums : (void *)&even_sums;
	__u64 ns = slot->ended > slot->began ? slot->ended - slot->began : 0;
	struct sleep_sums first = { 1, ns }, *sums;
	struct sleep_key key = {
		.id = slot->id,
		.source = slot->source,
		.kernel_tid = next ? BPF_CORE_READ(next, pid) : 0,
		.from_us = bin_of(ns),
		.cpu = bpf_get_smp_processor_id(),
		.state = slot->state,
	};

	sums = bpf_map_lookup_elem(map, &key);
	if (sums) {
		sums->count++;
		sums->ns += ns;
		return;
	}
	if (next)
		read_name(&first.thread, next, NULL);
	if (bpf_map_update_elem(map, &key, &first, BPF_NOEXIST))
		__sync_fetch_and_add(&lost, 1);
}

SEC("raw_tp/cpu_idle")
int on_cpu_idle(struct bpf_raw_tracepoint_args *call)
{
	struct sleep_slot *slot = own_slot();
	__u32 state = call->args[0];

	if (!slot)
		return 0;
	if (state >= NR_STATES) {
		slot->ended = bpf_ktime_get_ns();
		return 0;
	}
	if (slot->began && slot->ended)
		book(slot, NULL);
	slot->ended = 0;
	slot->id = 0;
	slot->source = WAKE_BY_NOTHING;
	slot->state = state;
	slot->hrtimers = 0;
	slot->wheel_timers = 0;
	slot->began = bpf_ktime_get_ns();
	return 0;
}

SEC("raw_tp/sched_switch")
int on_switch(struct bpf_raw_tracepoint_args *call)
{
	struct sleep_slot *slot = own_slot();

	if (!slot || !slot->began)
		return 0;
	if (slot->ended)
		book(slot, (void *)call->args[2]);
	slot->began = 0;
	return 0;
}

static __always_inline int interrupted(enum wake_source source, __u32 id)
{
	struct sleep_slot *slot = own_slot();

	if (slot && slot->began && slot->source == WAKE_BY_NOTHING) {
		slot->source = source;
		slot->id = id;
	}
	return 0;
}

SEC("raw_tp/irq_handler_entry")
int on_irq(struct bpf_raw_tracepoint_args *call)
{
	return interrupted(WAKE_BY_IRQ, call->args[0]);
}

/* The reader attaches it to the tracepoint of each vector. */
SEC("raw_tp")
int on_vector(struct bpf_raw_tracepoint_args *call)
{
	return interrupted(WAKE_BY_VECTOR, call->args[0]);
}

/* The first to expire is the one that the timer interrupt came for. */
SEC("raw_tp/hrtimer_expire_entry")
int on_hrtimer(struct bpf_raw_tracepoint_args *call)
{
	struct sleep_slot *slot = own_slot();

	if (!slot || !slot->began)
		return 0;
	slot->hrtimers++;
	if (slot->source == WAKE_BY_VECTOR && slot->id == LOCAL_TIMER_VECTOR) {
		slot->source = WAKE_BY_TIMER;
		slot->id = (__u64)BPF_CORE_READ((struct hrtimer *)call->args[0], function);
	}
	return 0;
}

/* The tick runs these. Where no other hrtimer expired with it, it came for the first of them. */
SEC("raw_tp/timer_expire_entry")
int on_wheel_timer(struct bpf_raw_tracepoint_args *call)
{
	struct sleep_slot *slot = own_slot();

	if (slot && slot->began && slot->source == WAKE_BY_TIMER && slot->hrtimers == 1 &&
	    !slot->wheel_timers++)
		slot->id = (__u64)BPF_CORE_READ((struct timer_list *)call->args[0], function);
	return 0;
}

/* Never attached. The reader runs it first of all, as itself. */
SEC("raw_tp")
int init_reader(struct bpf_raw_tracepoint_args *call)
{
	learn_pid_namespace(call->args[0]);
	return 0;
}

/* Never attached, and loaded only from Linux 5.13. Names the function at the first argument. */
SEC("raw_tp")
int name_function(struct bpf_raw_tracepoint_args *call)
{
	return print_function_name(function_name, sizeof(function_name), call->args[0]);
}
