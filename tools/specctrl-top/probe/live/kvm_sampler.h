/* SPDX-License-Identifier: GPL-2.0-only */
/* The BPF programs on kvm_entry and kvm_exit: loading them, and reading their sums. */
#ifndef PROBE_LIVE_KVM_SAMPLER_H
#define PROBE_LIVE_KVM_SAMPLER_H

#include "kvm_slot.h"
#include "model/sample.h"
#include "probe/root.h"

struct kvm_sampler;

/* Attaches them, and makes each watched CPU that may be in a guest exit once. NULL sets errno. */
struct kvm_sampler *kvm_sampler_start(struct root *root, const struct sample *sample);
void kvm_sampler_stop(struct kvm_sampler *sampler);

void kvm_sampler_read(struct kvm_sampler *sampler, struct sample *sample);

/* Uses up a copy of a slot, as of @reading. The reading before was at @previous_ns. */
void kvm_sampler_count(struct kvm_slot *slot, const struct kvm_reading *reading,
		       uint64_t previous_ns, struct guest_counts *counts);

#endif
