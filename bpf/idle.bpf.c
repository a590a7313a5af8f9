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

/*
 * A variable, as looking two slots up in a map would be a third of our work. The loader cuts it
 * down to nr_slots; the size here, more than Linux can be built for, takes no memory.
 */
struct idle_slot slots[32768];
const volatile __u64 nr_slots;

static __always_inline __u64 clock_of(__u64 cpu)
{
	return cpu < nr_slots ? READ_ONCE(slots[cpu].clock) : 0;
}

/* While cpuidle is paused, the default idle routine reports itself as state 1 too. */
static __always_inline int is_outside_cpuidle(const struct idle_slot *slot)
{
	void *idle_state;

	return may_read_kernel && slot->idle_state_field &&
	       !bpf_probe_read_kernel(&idle_state, sizeof(idle_state),
				      (void *)slot->idle_state_field) &&
	       !idle_state;
}

SEC("raw_tp/cpu_idle")
int on_cpu_idle(struct bpf_raw_tracepoint_args *event)
{
	/* These are 64 bits wide, so that the verifier keeps track of their bounds. */
	__u64 cpu = event->args[1], state, open, partner, now;
	struct idle_slot *slot;

	if (cpu >= nr_slots)
		return 0;
	slot = &slots[cpu];
	/* This keeps clang from recomputing the address for each field. */
	barrier_var(slot);
	if (!slot->watched)
		return 0;

	state = event->args[0];
	if (state == 1 && is_outside_cpuidle(slot))
		state = STATE_DEFAULT;

	/* x86 keeps stores in order, so only the compiler needs a barrier. */
	slot->seq++;
	barrier();
	now = bpf_ktime_get_ns();

	/* Events need not pair up: attaching splits a pair, and the kernel may skip a program. */
	if (clock_is_asleep(slot->clock)) {
		open = slot->state;
		if (open < NR_STATES)
			slot_exit(slot, open, now, clock_of(slot->partner));
	}
	if (state < NR_STATES) {
		partner = READ_ONCE(slot->sibling);
		slot->partner = partner;
		slot_enter(slot, state, now, clock_of(partner));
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
