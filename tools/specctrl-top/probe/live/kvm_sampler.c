// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/kvm_sampler.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "kvm.skel.h"
#include "lib/fail.h"
#include "probe/live/kvm_layout.h"
#include "probe/live/program.h"
#include "probe/live/refusal.h"

struct kvm_sampler {
	struct kvm_bpf *bpf;
	struct kvm_slot *slots;
	int nr_slots;
	uint64_t attached_ns;
};

static int load(struct kvm_sampler *sampler, struct root *root, bool is_svm)
{
	struct kvm_layout layout;
	int err = kvm_layout_load(&layout, is_svm);

	if (err)
		return err;
	sampler->nr_slots = libbpf_num_possible_cpus();
	if (sampler->nr_slots < 0)
		return sampler->nr_slots;
	sampler->bpf = kvm_bpf__open();
	if (!sampler->bpf)
		return -errno;
	sampler->bpf->rodata->layout = layout;
	bpf_map__set_max_entries(sampler->bpf->maps.guest_slots, sampler->nr_slots);
	err = kvm_bpf__load(sampler->bpf);
	if (!err)
		err = program_use_ids_of(sampler->bpf->progs.init_reader, root);
	if (err)
		return err;
	sampler->slots = program_map(sampler->bpf->maps.guest_slots);
	if (!sampler->slots)
		return -errno;

	/* Exits first, so that no stretch is opened whose end would be missed. */
	sampler->bpf->links.on_kvm_exit = bpf_program__attach(sampler->bpf->progs.on_kvm_exit);
	return sampler->bpf->links.on_kvm_exit ? kvm_bpf__attach(sampler->bpf) : -errno;
}

/*
 * A vCPU on a tickless CPU may stay in guest mode for good. Attaching interrupts it, unless two
 * tracers were there before us. Should this fail too, its ticks show that it is not sampled.
 */
static void kick_if_silent(const struct kvm_sampler *sampler, int cpu)
{
	if (cpu < sampler->nr_slots && !READ_ONCE(sampler->slots[cpu].seq))
		program_run_on(sampler->bpf->progs.kick, cpu);
}

struct kvm_sampler *kvm_sampler_start(struct root *root, const struct sample *sample)
{
	struct kvm_sampler *sampler = must_calloc(1, sizeof(*sampler));
	int err;

	refusal_listen();
	err = load(sampler, root, sample->machine.amd);
	if (err) {
		kvm_sampler_stop(sampler);
		errno = -err;
		return NULL;
	}
	sampler->attached_ns = sample->time_ns;
	for_each_cpu(cpu, &sample->machine.online)
		if (sample->cpus[cpu].watched && sample->cpus[cpu].guest_ticks)
			kick_if_silent(sampler, cpu);
	return sampler;
}

void kvm_sampler_stop(struct kvm_sampler *sampler)
{
	if (!sampler)
		return;
	if (sampler->bpf)
		program_unmap(sampler->bpf->maps.guest_slots, sampler->slots);
	kvm_bpf__destroy(sampler->bpf);
	free(sampler);
}

static bool copy_slot(struct kvm_slot *copy, const struct kvm_slot *slot)
{
	for (int tries = 0; program_retry_read(tries); tries++) {
		uint32_t seq = READ_ONCE(slot->seq);

		atomic_thread_fence(memory_order_acquire);
		*copy = *slot;
		atomic_thread_fence(memory_order_acquire);
		if (!(seq & 1) && seq == READ_ONCE(slot->seq))
			return true;
	}
	return false;
}

void kvm_sampler_count(struct kvm_slot *slot, const struct kvm_reading *reading,
		       uint64_t previous_ns, struct guest_counts *counts)
{
	const struct kvm_vote *vote = &slot->vote;

	if (slot->since && slot->since < reading->time)
		kvm_slot_vote(slot, reading->round, reading->time - MAX(slot->since, previous_ns),
			      slot->ibrs);
	kvm_slot_settle(slot, reading->time);

	*counts = (struct guest_counts){
		.time_ns = reading->time,
		.exits = slot->sums.exits,
		.guest_ns = slot->sums.guest_ns,
		.ibrs_min_ns = slot->sums.ibrs_min_ns,
		.ibrs_max_ns = slot->sums.ibrs_max_ns,
	};
	if (vote->round != reading->round)
		return;
	counts->vcpu = (struct vcpu){
		.pid = (int)vote->leader.pid,
		.tid = (int)vote->leader.tid,
		.id = (int)vote->leader.vcpu_id,
		.exits = vote->exits,
		.ibrs_exits = vote->ibrs_exits,
	};
}

void kvm_sampler_read(struct kvm_sampler *sampler, struct sample *sample)
{
	struct kvm_reading *reading = &sampler->bpf->bss->reading;
	uint64_t previous_ns = reading->time;
	struct kvm_slot slot;

	if (program_run(sampler->bpf->progs.start_reading, 0))
		program_fail("sample KVM guests");

	for_each_cpu(cpu, &sample->machine.online) {
		struct cpu_sample *counts = &sample->cpus[cpu];

		if (!counts->watched || cpu >= sampler->nr_slots ||
		    !copy_slot(&slot, &sampler->slots[cpu]))
			continue;
		kvm_sampler_count(&slot, reading, previous_ns, &counts->guest);
		counts->guest.attached_ns = sampler->attached_ns;
	}
	WRITE_ONCE(reading->round, reading->round + 1);
}
