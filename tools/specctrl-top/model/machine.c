// SPDX-License-Identifier: GPL-2.0-only
#include "model/machine.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

const char *const core_promise_ids[NR_PROMISES + 1] = {
	[PROMISE_NONE] = "none",
	[PROMISE_EC2] = "ec2",
	[PROMISE_COMPUTE_ENGINE] = "compute-engine",
	[PROMISE_HYPERV] = "hyper-v",
};

void machine_copy(struct machine *to, const struct machine *from)
{
	*to = *from;
	to->cpus = must_dup(from->cpus, from->nr_cpus, sizeof(*to->cpus));
}

void machine_free(struct machine *machine)
{
	free(machine->cpus);
	machine->cpus = NULL;
}

int machine_next_sibling(const struct machine *machine, int cpu, int after)
{
	const struct cpu *cpus = machine->cpus;
	int next = after < 0 ? cpu : after;

	while (after < 0 && cpus[next].next_sibling > next)
		next = cpus[next].next_sibling;
	next = cpus[next].next_sibling;
	if (next == cpu && next > after) {
		after = cpu;
		next = cpus[cpu].next_sibling;
	}
	return next > after ? next : -1;
}

void machine_sort_siblings(struct machine *machine, int cpu)
{
	struct cpuset core = {};
	int previous;

	for (; !cpuset_has(&core, cpu); cpu = machine->cpus[cpu].next_sibling)
		cpuset_add(&core, cpu);
	previous = cpuset_last(&core);
	for_each_cpu(member, &core) {
		machine->cpus[previous].next_sibling = member;
		previous = member;
	}
}

void machine_pair(struct machine *machine, int a, int b)
{
	int next = machine->cpus[a].next_sibling;

	machine->cpus[a].paired = true;
	machine->cpus[b].paired = true;
	if (a == b)
		return;
	for_each_sibling(sibling, machine, a)
		if (sibling == b)
			return;
	machine->cpus[a].next_sibling = machine->cpus[b].next_sibling;
	machine->cpus[b].next_sibling = next;
	machine_sort_siblings(machine, a);
}

void machine_add_siblings(const struct machine *machine, struct cpuset *cpus)
{
	for_each_cpu(cpu, &machine->present)
		if (cpuset_has(cpus, cpu))
			for_each_sibling(sibling, machine, cpu)
				cpuset_add(cpus, sibling);
}

void machine_name_enter(struct machine *machine, int state, const char *symbol)
{
	char *name = machine->states[state].enter;

	/* A bare address is what the kernel prints for a function that it cannot name. */
	text_copy(name, sizeof(machine->states[state].enter),
		  isalpha((unsigned char)*symbol) ? symbol : "");
	name[strcspn(name, " .+")] = '\0';
}

bool machine_smt_active(const struct machine *machine)
{
	for_each_cpu(cpu, &machine->online)
		for_each_sibling(sibling, machine, cpu)
			if (cpuset_has(&machine->online, sibling))
				return true;
	return machine->threads_per_core > 1;
}

bool qos_owner_is_tuned(const struct qos_owner *qos_owner)
{
	return text_is(qos_owner->comm, "tuned") || text_is(qos_owner->unit, "tuned.service");
}

bool machine_tuned_is_qos_owner(const struct machine *machine)
{
	for (int i = 0; i < machine->dma.nr_qos_owners; i++)
		if (qos_owner_is_tuned(&machine->dma.qos_owners[i]))
			return true;
	return false;
}

long machine_tuned_limit(const struct machine *machine)
{
	bool has_profile = *machine->dma.tuned_profile && !machine->tuned.stopped;

	return has_profile || !machine_tuned_is_qos_owner(machine) ? machine->dma.tuned_limit_us :
								     LATENCY_UNKNOWN;
}

bool machine_same_states(const struct machine *a, const struct machine *b)
{
	if (!text_is(a->driver, b->driver) || a->nr_states != b->nr_states)
		return false;
	for (int state = 0; state < a->nr_states; state++)
		if (!text_is(a->states[state].name, b->states[state].name))
			return false;
	return true;
}
