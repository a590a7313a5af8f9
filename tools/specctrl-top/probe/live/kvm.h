/* SPDX-License-Identifier: GPL-2.0-only */
/* KVM guests: noticing that there are some, and sampling them for just that long. */
#ifndef PROBE_LIVE_KVM_H
#define PROBE_LIVE_KVM_H

#include "model/sample.h"
#include "probe/root.h"

struct kvm;

/* Loads nothing yet. */
struct kvm *kvm_start(struct root *root);
void kvm_stop(struct kvm *kvm);

/* Attaches or detaches the sampler as need be, and reads it. @sample must have its ticks. */
void kvm_sample(struct kvm *kvm, struct sample *sample);

#endif
