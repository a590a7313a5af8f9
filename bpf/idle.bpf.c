// SPDX-License-Identifier: GPL-2.0-only
/*
 * The idle tracer. It names no kernel type or variable, so it loads wherever BPF tracing does,
 * and it knows nothing of IBRS: the reader decides which states hold that.
 */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#include "idle_slot.h"

char LICENSE[] SEC("license") = "GPL";

/* Lockdown refuses a program that can reach bpf_probe_read_kernel(). */
const volatile int may_read_kernel;

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__type(key, __u32);
	__type(value, struct idle_slot);
} slots SEC(".maps");

static __always_inline __u64 clock_of(__u32 cpu)
{
	struct idle_slot *slot = bpf_map_lookup_elem(&slots, &cpu);

	return slot ? READ_ONCE(slot->clock) : 0;
}

/* While cpuidle is paused, the default idle routine reports itself as state 1 too. */
static __always_inline int is_outside_cpuidle(const struct idle_slot *slot, __u64 state)
{
	void *idle_state;

	return may_read_kernel && state == 1 && slot->idle_state_field &&
	       !bpf_probe_read_kernel(&idle_state, sizeof(idle_state),
				      (void *)slot->idle_state_field) &&
	       !idle_state;
}

SEC("raw_tp/cpu_idle")
int on_cpu_idle(struct bpf_raw_tracepoint_args *event)
{
	__u32 cpu = event->args[1];
	struct idle_slot *slot = bpf_map_lookup_elem(&slots, &cpu);
	/* 64 bits wide, or the verifier loses track of their bounds. */
	__u64 state = event->args[0], open, now;

	if (!slot || !slot->watched)
		return 0;

	/* x86 keeps stores in order, so only the compiler needs a barrier. */
	slot->seq++;
	barrier();
	now = bpf_ktime_get_ns();

	/* Events need not pair up: attaching splits a pair, and the kernel may skip a program. */
	open = slot->state;
	if (clock_is_asleep(slot->clock) && open < NR_STATES)
		slot_exit(slot, open, now, clock_of(slot->partner));
	if (state < STATE_DEFAULT) {
		slot->partner = READ_ONCE(slot->sibling);
		if (is_outside_cpuidle(slot, state))
			state = STATE_DEFAULT;
		slot_enter(slot, state, now, clock_of(slot->partner));
	}

	barrier();
	slot->seq++;
	return 0;
}

/* Never attached. Running it on a CPU makes that CPU leave idle, and so report its next entry. */
SEC("raw_tp")
int wake(void *unused)
{
	return 0;
}
