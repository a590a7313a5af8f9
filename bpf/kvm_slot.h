/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The guest sampler's books: one slot a CPU, written only by that CPU, and mapped by the reader.
 * A stretch is the time from an entry into guest mode until the exit. A guest writes SPEC_CTRL
 * without an exit, so its IBRS is known only at the two ends. The arithmetic is here, free of
 * helpers, so that tests can run it outside the kernel.
 *
 * Those ends prove little, since a guest causes most exits from its kernel, where IBRS is set, and
 * may have been in user mode in between. A host's interrupt comes at a moment that the guest did
 * not choose. So time counts towards the lower bound only between two interrupts that both found
 * IBRS set, which for a guest that holds it for a share p of the time gives about p * p.
 */
#ifndef KVM_SLOT_H
#define KVM_SLOT_H

#include <linux/types.h>

/* An interrupt speaks for no more of a guest's time than this. Two ticks come in it. */
#define LONGEST_UNSAMPLED_NS 25000000

/* In the vote for the vCPU to name, time with IBRS counts for this many times as much. */
#define IBRS_WEIGHT 256

enum guest_ibrs {
	GUEST_IBRS_CLEAR,
	GUEST_IBRS_SET,
	GUEST_IBRS_HIDDEN, /* the guest's registers are encrypted */
};

#define NO_FIELD (-1)

/* These are offsets in the vendor's vCPU, but for the last. */
struct kvm_layout {
	int vcpu_id, irq_exits, is_protected, spec_ctrl, vmcb;
	int vmcb_spec_ctrl;
};

struct kvm_sums {
	__u64 exits;
	__u64 guest_ns;
	__u64 ibrs_min_ns; /* in stretches that began and ended with IBRS set, as above */
	__u64 ibrs_max_ns; /* in those that ended with it set, or hidden */
};

struct kvm_thread {
	__u32 kernel_tid;
	__u32 pid; /* these two are 0 outside the reader's pid namespace */
	__u32 tid;
	__u32 vcpu_id;
};

/* Boyer and Moore's vote, by weight: a vCPU with most of it is the one left standing. */
struct kvm_vote {
	struct kvm_thread leader;
	__u32 round;
	__u64 lead;
	__u64 exits; /* the leader's, but for those with IBRS hidden */
	__u64 ibrs_exits;
};

struct kvm_slot {
	__u32 seq;	    /* odd during an update */
	__u32 ibrs;	    /* at the entry */
	__u32 irq_exits;    /* KVM's count for this vCPU, at the entry */
	__u32 found_set;    /* by the last interrupt */
	__u64 unproven_ns;  /* since then, in stretches that began and ended with IBRS set */
	__u64 unsampled_ns; /* since then, in any stretch */
	struct kvm_thread thread;
	__u64 vcpu;  /* its address */
	__u64 since; /* when the open stretch began, or 0 */
	struct kvm_sums sums;
	struct kvm_vote vote;
} __attribute__((aligned(128))); /* x86 fetches cache lines in pairs */

/* Set by the reader, for all slots. */
struct kvm_reading {
	__u64 time;
	__u32 round; /* of the vote */
};

static inline void kvm_slot_book(struct kvm_slot *slot, __u64 ns, int at_both_ends, int possibly)
{
	slot->sums.guest_ns += ns;
	slot->sums.ibrs_max_ns += possibly ? ns : 0;
	slot->unproven_ns += at_both_ends ? ns : 0;
	slot->unsampled_ns += ns;
}

/* An interrupt caused the last exit, which found @ibrs. */
static inline void kvm_slot_interrupted(struct kvm_slot *slot, __u32 ibrs)
{
	if (slot->found_set && ibrs == GUEST_IBRS_SET && slot->unsampled_ns <= LONGEST_UNSAMPLED_NS)
		slot->sums.ibrs_min_ns += slot->unproven_ns;
	slot->found_set = ibrs == GUEST_IBRS_SET;
	slot->unproven_ns = 0;
	slot->unsampled_ns = 0;
}

/*
 * Books the open stretch up to @time, by what was known before its end. The reader does so on
 * its copy, and the exit does the same again, so that no sum is ever seen to fall.
 */
static inline void kvm_slot_settle(struct kvm_slot *slot, __u64 time)
{
	if (!slot->since || time <= slot->since)
		return;
	kvm_slot_book(slot, time - slot->since, 0, slot->ibrs != GUEST_IBRS_CLEAR);
	slot->unproven_ns = 0; /* It would count in the wrong interval. */
	slot->since = time;
}

/* Returns whether the slot's vCPU leads, after a stretch of @ns. */
static inline int kvm_slot_vote(struct kvm_slot *slot, __u32 round, __u64 ns, __u32 ibrs)
{
	__u64 weight = ibrs == GUEST_IBRS_SET ? ns * IBRS_WEIGHT : ns;
	struct kvm_vote *vote = &slot->vote;

	if (vote->round == round && vote->leader.kernel_tid == slot->thread.kernel_tid) {
		vote->lead += weight;
		return 1;
	}
	if (vote->round == round && vote->lead >= weight) {
		vote->lead -= weight;
		return 0;
	}
	vote->lead = vote->round == round ? weight - vote->lead : weight;
	vote->leader = slot->thread;
	vote->round = round;
	vote->exits = 0;
	vote->ibrs_exits = 0;
	return 1;
}

static inline void kvm_slot_exit(struct kvm_slot *slot, __u64 now, __u32 ibrs,
				 const struct kvm_reading *reading)
{
	__u64 ns;

	kvm_slot_settle(slot, reading->time < now ? reading->time : now);
	ns = now - slot->since;
	kvm_slot_book(slot, ns, ibrs == GUEST_IBRS_SET && slot->ibrs == GUEST_IBRS_SET,
		      ibrs != GUEST_IBRS_CLEAR);
	slot->sums.exits++;
	slot->since = 0;

	if (kvm_slot_vote(slot, reading->round, ns, ibrs)) {
		slot->vote.exits += ibrs != GUEST_IBRS_HIDDEN;
		slot->vote.ibrs_exits += ibrs == GUEST_IBRS_SET;
	}
}

#endif
