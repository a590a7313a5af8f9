/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The guest sampler's books: one slot a CPU, written only by that CPU, and mapped by the reader.
 * A stretch is the time from an entry into guest mode until the exit. A guest writes SPEC_CTRL
 * without an exit, so its IBRS is known only at the two ends. The arithmetic is here, free of
 * helpers, so that tests can run it outside the kernel.
 */
#ifndef KVM_SLOT_H
#define KVM_SLOT_H

#include <linux/types.h>

/* A guest's kernel causes exits in bursts, so only one after this long is an unbiased sample. */
#define LONG_STRETCH_NS 500000

/* In the vote for the vCPU to name, time with IBRS counts for this many times as much. */
#define IBRS_WEIGHT 256

enum guest_ibrs {
	GUEST_IBRS_CLEAR,
	GUEST_IBRS_SET,
	GUEST_IBRS_HIDDEN, /* the guest's registers are encrypted */
};

struct kvm_sums {
	__u64 exits;
	__u64 guest_ns;
	__u64 ibrs_min_ns; /* in stretches that began and ended with IBRS set */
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
	__u32 seq;	       /* odd during an update */
	__u32 ibrs;	       /* at the entry */
	__u32 last_exit_clear; /* this vCPU's last long stretch ended with IBRS clear */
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

static inline void kvm_slot_book(struct kvm_slot *slot, __u64 ns, int surely, int possibly)
{
	slot->sums.guest_ns += ns;
	slot->sums.ibrs_min_ns += surely ? ns : 0;
	slot->sums.ibrs_max_ns += possibly ? ns : 0;
}

/*
 * Books the open stretch up to @time, by what was known before its end. The reader does so on
 * its copy, and the exit does the same again, so that no sum is ever seen to fall.
 */
static inline void kvm_slot_settle(struct kvm_slot *slot, __u64 time)
{
	if (!slot->since || time <= slot->since)
		return;
	kvm_slot_book(slot, time - slot->since,
		      slot->ibrs == GUEST_IBRS_SET && !slot->last_exit_clear,
		      slot->ibrs != GUEST_IBRS_CLEAR);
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
	__u64 began = slot->since, ns;

	kvm_slot_settle(slot, reading->time < now ? reading->time : now);
	ns = now - slot->since;
	kvm_slot_book(slot, ns, ibrs == GUEST_IBRS_SET && slot->ibrs == GUEST_IBRS_SET,
		      ibrs != GUEST_IBRS_CLEAR);
	slot->sums.exits++;
	slot->since = 0;
	if (now - began >= LONG_STRETCH_NS)
		slot->last_exit_clear = ibrs == GUEST_IBRS_CLEAR;

	if (kvm_slot_vote(slot, reading->round, ns, ibrs)) {
		slot->vote.exits += ibrs != GUEST_IBRS_HIDDEN;
		slot->vote.ibrs_exits += ibrs == GUEST_IBRS_SET;
	}
}

#endif
