// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads other CPUs' kernel variables, with no module and no IPI. These programs are never
 * attached: the tool runs them with BPF_PROG_TEST_RUN. They load only where the kernel's BTF and
 * kallsyms both list variables.
 */
#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "idle_slot.h"
#include "cpu_state.h"
#include "pid_namespace.bpf.h"

char LICENSE[] SEC("license") = "GPL";

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct task_struct {
	int pid;
	char comm[16];
};

struct cpuidle_state {
	int (*enter)(void);
};

struct cpuidle_state_kobj {
	struct cpuidle_state *state;
};

struct cpuidle_device {
	struct cpuidle_state_kobj *kobjs[STATE_DEFAULT];
};

struct rq {
	struct task_struct *curr;
	struct cpuidle_state *idle_state;
};

struct cpuinfo_topology {
	__u32 apicid;
};

struct cpuinfo_x86 {
	struct cpuinfo_topology topo;
	unsigned int initialized : 1;
};

struct cpuinfo_x86___flat {
	__u16 apicid;
};

#pragma clang attribute pop

extern const __u64 x86_spec_ctrl_current __ksym;
extern const struct rq runqueues __ksym;
extern const struct cpuinfo_x86 cpu_info __ksym;
extern struct cpuidle_device *const cpuidle_devices __ksym;

const volatile __u32 nr_cpus;
struct enter_name enter_names[STATE_DEFAULT];

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__type(key, __u32);
	__type(value, struct cpu_state);
} cpu_states SEC(".maps");

/* Global, so that the verifier checks it once and not once for each CPU. */
__noinline int read_cpu(__u32 cpu)
{
	struct cpu_state *state = bpf_map_lookup_elem(&cpu_states, &cpu);
	const __u64 *cache = bpf_per_cpu_ptr(&x86_spec_ctrl_current, cpu);
	const struct cpuinfo_x86 *info = bpf_per_cpu_ptr(&cpu_info, cpu);
	const struct rq *rq = bpf_per_cpu_ptr(&runqueues, cpu);
	struct task_struct *task;

	if (!state || !cache || !info || !rq)
		return 0;
	state->cache = *cache;
	state->idle_state_field = (__u64)&rq->idle_state;

	/* The kernel zeroes the core id of a CPU that goes offline, but leaves its APIC id. */
	state->booted = BPF_CORE_READ_BITFIELD_PROBED(info, initialized);
	if (bpf_core_field_exists(info->topo))
		state->apic_id = BPF_CORE_READ(info, topo.apicid);
	else
		state->apic_id = BPF_CORE_READ((struct cpuinfo_x86___flat *)info, apicid);

	task = BPF_CORE_READ(rq, curr);
	state->kernel_tid = BPF_CORE_READ(task, pid);
	state->pid = local_tgid(task);
	state->tid = local_id(task);
	BPF_CORE_READ_STR_INTO(&state->comm, task, comm);
	return 0;
}

SEC("raw_tp")
int read_cpus(void *unused)
{
	for (__u32 cpu = 0; cpu < nr_cpus; cpu++)
		read_cpu(cpu);
	return 0;
}

/* Names the function behind each state of the CPU in the first argument. */
SEC("raw_tp")
int name_states(struct bpf_raw_tracepoint_args *call)
{
	static const char format[] = "%ps";
	struct cpuidle_device *const *device = bpf_per_cpu_ptr(&cpuidle_devices, call->args[0]);
	struct cpuidle_state_kobj *objects[STATE_DEFAULT];
	struct cpuidle_device *own;

	if (!device || bpf_probe_read_kernel(&own, sizeof(own), device) ||
	    bpf_core_read(objects, sizeof(objects), &own->kobjs))
		return 1;

#pragma unroll
	for (int i = 0; i < STATE_DEFAULT; i++) {
		struct cpuidle_state_kobj *object = objects[i];
		__u64 enter = (__u64)BPF_CORE_READ(object, state, enter);

		bpf_snprintf(enter_names[i].text, sizeof(enter_names[i].text), format, &enter,
			     sizeof(enter));
	}
	return 0;
}

/* The reader runs it first, unless it wants the ids of the first namespace. */
SEC("raw_tp")
int init_reader(struct bpf_raw_tracepoint_args *call)
{
	learn_pid_namespace(call->args[0]);
	return 0;
}
