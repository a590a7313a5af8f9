// SPDX-License-Identifier: GPL-2.0-only
#include "model/sample.h"

#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"

struct sample *sample_new(const struct machine *machine)
{
	struct sample *sample = must_calloc(1, sizeof(*sample));

	machine_copy(&sample->machine, machine);
	sample->sources[SOURCE_SYSFS].on = true;
	sample->cpus = must_calloc(machine->nr_cpus, sizeof(*sample->cpus));
	for (int cpu = 0; cpu < machine->nr_cpus; cpu++) {
		sample->cpus[cpu].partner = -1;
		sample->cpus[cpu].state = STATE_UNKNOWN;
		sample->cpus[cpu].open_ns = NS_UNKNOWN;
	}
	return sample;
}

struct sample *sample_copy(const struct sample *sample)
{
	struct sample *copy = must_dup(sample, 1, sizeof(*copy));

	machine_copy(&copy->machine, &sample->machine);
	copy->cpus = must_dup(sample->cpus, sample->machine.nr_cpus, sizeof(*copy->cpus));
	copy->workload = workload_copy(sample->workload);
	copy->sleeps = sleeps_copy(sample->sleeps);
	return copy;
}

void sample_free(struct sample *sample)
{
	if (!sample)
		return;
	machine_free(&sample->machine);
	workload_free(sample->workload);
	sleeps_free(sample->sleeps);
	free(sample->cpus);
	free(sample);
}

static void round_down(uint64_t *ns)
{
	*ns -= *ns % ROUNDED_NS;
}

void sample_round(struct sample *sample)
{
	for (struct cpu_sample *cpu = sample->cpus; cpu < sample->cpus + sample->machine.nr_cpus;
	     cpu++) {
		round_down(&cpu->time_ns);
		for_each_entry(state, cpu->states) {
			round_down(&state->asleep_ns);
			round_down(&state->partner_ran_ns);
		}
		if (cpu->open_ns != NS_UNKNOWN)
			cpu->open_ns = roundup(cpu->open_ns, ROUNDED_NS);
	}
}

const char *source_name(enum source_id id)
{
	static const char *const names[NR_SOURCES] = { "sysfs", "bpf", "module", "kvm" };

	return names[id];
}
