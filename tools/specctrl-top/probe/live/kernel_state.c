// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/kernel_state.h"

#include <cpuid.h>
#include <errno.h>
#include <stdlib.h>

#include "cpu_state.h"
#include "kernel_state.skel.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/program.h"
#include "probe/live/refusal.h"

#define CPUID_TOPOLOGY	   0xb
#define CPUID_AMD_TOPOLOGY 0x8000001e

/* Boyer and Moore's vote: a thread seen in most of the samples is the one left standing. */
struct vote {
	struct cpu_state leader;
	int lead;
};

struct kernel_state {
	struct kernel_state_bpf *bpf;
	struct cpu_state *cpus;
	struct vote *votes;
	int nr_cpus;
	int self;
};

static int load(struct kernel_state *kernel, struct root *root)
{
	int err;

	kernel->nr_cpus = libbpf_num_possible_cpus();
	if (kernel->nr_cpus < 0)
		return kernel->nr_cpus;
	kernel->bpf = kernel_state_bpf__open();
	if (!kernel->bpf)
		return -errno;
	kernel->bpf->rodata->nr_cpus = kernel->nr_cpus;
	bpf_map__set_max_entries(kernel->bpf->maps.cpu_states, kernel->nr_cpus);
	err = kernel_state_bpf__load(kernel->bpf);
	if (!err)
		err = program_use_ids_of(kernel->bpf->progs.init_reader, root);
	if (err)
		return err;
	kernel->votes = must_calloc(kernel->nr_cpus, sizeof(*kernel->votes));
	kernel->cpus = program_map(kernel->bpf->maps.cpu_states);
	return kernel->cpus ? program_run(kernel->bpf->progs.read_cpus, 0) : -errno;
}

struct kernel_state *kernel_state_start(struct root *root, struct source_status *bpf)
{
	struct kernel_state *kernel = must_calloc(1, sizeof(*kernel));
	int err;

	refusal_listen();
	kernel->self = root_own_pid(root);
	err = load(kernel, root);
	if (!err)
		return kernel;

	text_add(bpf->hint, "",
		 "BPF cannot read this kernel's variables, though the module can: %s.",
		 program_why_not(err) == UNTRACED_NO_BTF ? "it lacks CONFIG_DEBUG_INFO_BTF" :
							   refusal_text(err));
	kernel_state_stop(kernel);
	return NULL;
}

void kernel_state_stop(struct kernel_state *kernel)
{
	if (!kernel)
		return;
	if (kernel->bpf)
		program_unmap(kernel->bpf->maps.cpu_states, kernel->cpus);
	kernel_state_bpf__destroy(kernel->bpf);
	free(kernel->votes);
	free(kernel);
}

/* How many low bits of an APIC id number the threads of a core, or -1. */
static int thread_bits(void)
{
	unsigned int eax, ebx, ecx, edx;

	if (__get_cpuid_count(CPUID_TOPOLOGY, 0, &eax, &ebx, &ecx, &edx) && ebx)
		return (int)(eax & 0x1f);
	if (__get_cpuid(CPUID_AMD_TOPOLOGY, &eax, &ebx, &ecx, &edx))
		return __builtin_popcount(ebx >> 8 & 0xff);
	return -1;
}

static void pair_offline_cpus(const struct kernel_state *kernel, struct machine *machine)
{
	struct cpuset offline = machine->present;
	int bits = thread_bits();

	cpuset_remove(&offline, &machine->online);
	for_each_cpu(cpu, &offline) {
		machine->cpus[cpu].booted = answer(kernel->cpus[cpu].booted);
		if (!kernel->cpus[cpu].booted || bits < 0)
			continue;
		for_each_cpu(other, &machine->present)
			if (kernel->cpus[other].booted && kernel->cpus[other].apic_id >> bits ==
								  kernel->cpus[cpu].apic_id >> bits)
				machine_pair(machine, cpu, other);
	}
}

static void name_states(const struct kernel_state *kernel, struct machine *machine)
{
	for_each_cpu(cpu, &machine->online) {
		if (!machine->cpus[cpu].has_cpuidle ||
		    program_run(kernel->bpf->progs.name_states, cpu))
			continue;
		for (int state = 0; state < machine->nr_states; state++)
			machine_name_enter(machine, state,
					   kernel->bpf->bss->enter_names[state].text);
		return;
	}
}

void kernel_state_describe(struct kernel_state *kernel, struct machine *machine)
{
	if (machine->nr_cpus <= kernel->nr_cpus && !program_run(kernel->bpf->progs.read_cpus, 0))
		pair_offline_cpus(kernel, machine);
	name_states(kernel, machine);
}

void kernel_state_sample_threads(struct kernel_state *kernel)
{
	if (program_run(kernel->bpf->progs.read_cpus, 0))
		program_fail("read kernel variables");

	for (int cpu = 0; cpu < kernel->nr_cpus; cpu++) {
		const struct cpu_state *seen = &kernel->cpus[cpu];
		struct vote *vote = &kernel->votes[cpu];

		/* We are always running when we look. */
		if (!seen->kernel_tid || (int)seen->pid == kernel->self)
			continue;
		if (!vote->lead)
			vote->leader = *seen;
		vote->lead += vote->leader.kernel_tid == seen->kernel_tid ? 1 : -1;
	}
}

void kernel_state_sample(struct kernel_state *kernel, struct sample *sample)
{
	kernel_state_sample_threads(kernel);
	for (int cpu = 0; cpu < MIN(kernel->nr_cpus, sample->machine.nr_cpus); cpu++) {
		const struct cpu_state *leader = &kernel->votes[cpu].leader;
		struct cpu_sample *counts = &sample->cpus[cpu];

		counts->has_cache = true;
		counts->cache = kernel->cpus[cpu].cache;
		counts->thread = (struct thread){ .pid = (int)leader->pid,
						  .tid = (int)leader->tid };
		if (leader->tid)
			text_set(counts->thread.comm, leader->comm);
		kernel->votes[cpu] = (struct vote){};
	}
}

uint64_t kernel_state_idle_state_field(const struct kernel_state *kernel,
				       const struct machine *machine, int cpu)
{
	bool ambiguous = machine->kernel.ibrs_off == YES || machine->ibrs_off_module.loaded ||
			 machine->kernel.patch;

	return kernel && ambiguous ? kernel->cpus[cpu].idle_state_field : 0;
}
