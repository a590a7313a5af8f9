// SPDX-License-Identifier: GPL-2.0-only
/*
 * The guest sampler. Both tracepoints run with the host's SPEC_CTRL loaded, so the guest's is
 * read from where KVM saved it, at offsets that the reader has found.
 */
#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "idle_slot.h"
#include "kvm_slot.h"
#include "pid_namespace.bpf.h"

char LICENSE[] SEC("license") = "GPL";

const volatile struct kvm_layout layout;

struct kvm_reading reading;

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__type(key, __u32);
	__type(value, struct kvm_slot);
} guest_slots SEC(".maps");

/* IBRS is bit 0, and the width of these fields has changed between kernels. */
static __always_inline __u32 read_bit_0(const void *field)
{
	__u8 byte;

	bpf_probe_read_kernel(&byte, 1, field);
	return byte & 1;
}

/* SVM uses the VMCB's field with V_SPEC_CTRL and its own without, and leaves the other 0. */
static __always_inline __u32 read_ibrs(const char *vcpu)
{
	const char *vmcb;
	__u32 ibrs;

	if (layout.is_protected != NO_FIELD && read_bit_0(vcpu + layout.is_protected))
		return GUEST_IBRS_HIDDEN;
	ibrs = read_bit_0(vcpu + layout.spec_ctrl);
	if (layout.vmcb_spec_ctrl == NO_FIELD)
		return ibrs;
	bpf_probe_read_kernel(&vmcb, sizeof(vmcb), vcpu + layout.vmcb);
	return ibrs | read_bit_0(vmcb + layout.vmcb_spec_ctrl);
}

static __always_inline __u32 read_u32(const void *field)
{
	__u32 number;

	bpf_probe_read_kernel(&number, sizeof(number), field);
	return number;
}

static __always_inline struct kvm_slot *own_slot(void)
{
	__u32 cpu = bpf_get_smp_processor_id();

	return bpf_map_lookup_elem(&guest_slots, &cpu);
}

static __always_inline void close_stretch(struct kvm_slot *slot, __u64 now, __u32 ibrs)
{
	struct kvm_reading last = { READ_ONCE(reading.time), READ_ONCE(reading.round) };

	kvm_slot_exit(slot, now, ibrs, &last);
}

SEC("raw_tp/kvm_entry")
int on_kvm_entry(struct bpf_raw_tracepoint_args *event)
{
	const char *vcpu = (const char *)event->args[0];
	__u32 tid = bpf_get_current_pid_tgid(), ibrs = read_ibrs(vcpu);
	__u32 irq_exits = read_u32(vcpu + layout.irq_exits);
	struct kvm_slot *slot = own_slot();
	__u64 now;

	if (!slot)
		return 0;

	/* x86 keeps stores in order, so only the compiler needs a barrier. */
	slot->seq++;
	barrier();
	now = bpf_ktime_get_ns();

	if (slot->vcpu != (__u64)vcpu || slot->thread.kernel_tid != tid) {
		void *task = (void *)bpf_get_current_task();

		/* If a stretch is open its exit was lost, and its end is not known. */
		kvm_slot_settle(slot, READ_ONCE(reading.time));
		slot->vcpu = (__u64)vcpu;
		slot->irq_exits = irq_exits;
		slot->thread.kernel_tid = tid;
		slot->thread.pid = local_tgid(task);
		slot->thread.tid = local_id(task);
		slot->thread.vcpu_id = read_u32(vcpu + layout.vcpu_id);
	} else if (slot->since) {
		/* On Linux 6.1, SVM does not report an exit that its fast path handles. */
		close_stretch(slot, now, ibrs);
	}
	if (irq_exits != slot->irq_exits)
		kvm_slot_interrupted(slot, ibrs);
	slot->irq_exits = irq_exits;
	slot->ibrs = ibrs;
	slot->since = now;

	barrier();
	slot->seq++;
	return 0;
}

/* This tracepoint's arguments have changed places, so the vCPU is taken from the entry. */
SEC("raw_tp/kvm_exit")
int on_kvm_exit(void *unused)
{
	struct kvm_slot *slot = own_slot();
	__u32 ibrs;

	if (!slot || !slot->since || slot->thread.kernel_tid != (__u32)bpf_get_current_pid_tgid())
		return 0;
	ibrs = read_ibrs((const char *)slot->vcpu);

	slot->seq++;
	barrier();
	close_stretch(slot, bpf_ktime_get_ns(), ibrs);
	barrier();
	slot->seq++;
	return 0;
}

/* Never attached. The reader runs it to fix the moment that a sample is of. */
SEC("raw_tp")
int start_reading(void *unused)
{
	WRITE_ONCE(reading.time, bpf_ktime_get_ns());
	return 0;
}

/* Never attached. Running it on a CPU makes a vCPU there exit, and so report its next entry. */
SEC("raw_tp")
int kick(void *unused)
{
	return 0;
}

/* Never attached. The reader runs it first, unless it wants the ids of the first namespace. */
SEC("raw_tp")
int init_reader(struct bpf_raw_tracepoint_args *call)
{
	learn_pid_namespace(call->args[0]);
	return 0;
}
