// SPDX-License-Identifier: GPL-2.0-only
#include "source/peek_cpus.h"

#include <bpf/bpf.h>
#include <cpuid.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "peek.h"
#include "peek.skel.h"
#include "source/program.h"

#define CPUID_TOPOLOGY	   0xb
#define CPUID_AMD_TOPOLOGY 0x8000001e

/* Boyer and Moore's vote: a thread seen in most of the glances is the one left standing. */
struct vote {
	struct cpu_peek leader;
	int lead;
};

struct peek {
	struct peek_bpf *bpf;
	struct cpu_peek *cpus;
	struct vote *votes;
	int nr_cpus;
	int self;
};

static bool run(struct bpf_program *program, uint64_t argument)
{
	LIBBPF_OPTS(bpf_test_run_opts, call, .ctx_in = &argument, .ctx_size_in = sizeof(argument));

	return !bpf_prog_test_run_opts(bpf_program__fd(program), &call) && !call.retval;
}

static bool load(struct peek *peek)
{
	peek->nr_cpus = libbpf_num_possible_cpus();
	if (peek->nr_cpus < 0)
		return false;
	peek->bpf = peek_bpf__open();
	if (!peek->bpf)
		return false;
	peek->bpf->rodata->nr_cpus = peek->nr_cpus;
	bpf_map__set_max_entries(peek->bpf->maps.peeks, peek->nr_cpus);
	if (peek_bpf__load(peek->bpf))
		return false;
	peek->votes = must_calloc(peek->nr_cpus, sizeof(*peek->votes));
	peek->cpus = program_map(peek->bpf->maps.peeks);
	return peek->cpus && run(peek->bpf->progs.peek_cpus, 0);
}

struct peek *peek_start(void)
{
	struct peek *peek = must_calloc(1, sizeof(*peek));

	program_quiet_libbpf();
	peek->self = getpid();
	if (load(peek))
		return peek;
	peek_stop(peek);
	return NULL;
}

void peek_stop(struct peek *peek)
{
	if (!peek)
		return;
	if (peek->bpf)
		program_unmap(peek->bpf->maps.peeks, peek->cpus);
	peek_bpf__destroy(peek->bpf);
	free(peek->votes);
	free(peek);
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

static void pair_offline_cpus(const struct peek *peek, struct machine *machine)
{
	struct cpuset offline = machine->present;
	int bits = thread_bits();

	cpuset_remove(&offline, &machine->online);
	for_each_cpu(cpu, &offline) {
		machine->cpus[cpu].booted = answer(peek->cpus[cpu].booted);
		if (!peek->cpus[cpu].booted || bits < 0)
			continue;
		for_each_cpu(other, &machine->present)
			if (peek->cpus[other].booted &&
			    peek->cpus[other].apic_id >> bits == peek->cpus[cpu].apic_id >> bits)
				machine_pair(machine, cpu, other);
	}
}

static void name_states(const struct peek *peek, struct machine *machine)
{
	for_each_cpu(cpu, &machine->online) {
		if (!machine->cpus[cpu].has_cpuidle || !run(peek->bpf->progs.name_states, cpu))
			continue;
		for (int state = 0; state < machine->nr_states; state++)
			machine_name_enter(machine, state, peek->bpf->bss->enter_names[state].text);
		return;
	}
}

void peek_describe(struct peek *peek, struct machine *machine)
{
	if (machine->nr_cpus <= peek->nr_cpus && run(peek->bpf->progs.peek_cpus, 0))
		pair_offline_cpus(peek, machine);
	name_states(peek, machine);
}

void peek_glance(struct peek *peek)
{
	if (!run(peek->bpf->progs.peek_cpus, 0))
		fail(EX_OSERR, "cannot read kernel variables through BPF any more: %m");

	for (int cpu = 0; cpu < peek->nr_cpus; cpu++) {
		const struct cpu_peek *seen = &peek->cpus[cpu];
		struct vote *vote = &peek->votes[cpu];

		/* We are always running when we look. */
		if (!seen->tid || (int)seen->pid == peek->self)
			continue;
		if (!vote->lead)
			vote->leader = *seen;
		vote->lead += vote->leader.tid == seen->tid ? 1 : -1;
	}
}

void peek_sample(struct peek *peek, struct sample *sample)
{
	peek_glance(peek);
	for (int cpu = 0; cpu < MIN(peek->nr_cpus, sample->machine.nr_cpus); cpu++) {
		const struct cpu_peek *leader = &peek->votes[cpu].leader;
		struct cpu_sample *counts = &sample->cpus[cpu];

		counts->has_cache = true;
		counts->cache = peek->cpus[cpu].cache;
		counts->thread = (struct thread){ .pid = (int)leader->pid,
						  .tid = (int)leader->tid };
		text_set(counts->thread.comm, leader->comm);
		peek->votes[cpu] = (struct vote){};
	}
}

uint64_t peek_idle_state_field(const struct peek *peek, int cpu)
{
	return peek->cpus[cpu].idle_state_field;
}
