/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds KVM's fields in its BTF. libbpf would ask the kernel for a module's, which takes
 * CAP_SYS_ADMIN, but anybody may read the same from sysfs.
 */
#ifndef PROBE_LIVE_KVM_LAYOUT_H
#define PROBE_LIVE_KVM_LAYOUT_H

#include <bpf/btf.h>

#include "kvm_slot.h"
#include "lib/base.h"

/* Returns false if a field that the sampler needs is missing. */
bool kvm_layout_find(struct kvm_layout *layout, const struct btf *btf, bool is_svm);

/* Does so for the running kernel. Returns 0 or a negative error number. */
int kvm_layout_load(struct kvm_layout *layout, bool is_svm);

#endif
