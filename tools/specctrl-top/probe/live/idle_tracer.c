// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/idle_tracer.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "idle.skel.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/idle_slots.h"
#include "probe/live/kernel_state.h"
#include "probe/live/program.h"
#include "probe/live/refusal.h"
#include "probe/live/shared_tracer.h"

/* How long a woken CPU is given to fall asleep again, before the first sample. */
#define SETTLE_US 2000

struct idle_tracer {
	struct idle_bpf *bpf;
	const struct kernel_state *kernel;
	struct shared_tracer shared;
	struct idle_slot *slots; /* ours, or the shared tracer's */
	uint32_t *sampled_seq;
	int nr_slots;
};

static int load(struct idle_tracer *tracer, const struct cpuset *cpus, enum attachment *attachment)
{
	int err;

	tracer->nr_slots = libbpf_num_possible_cpus();
	if (tracer->nr_slots < 0)
		return tracer->nr_slots;
	tracer->sampled_seq = must_calloc(tracer->nr_slots, sizeof(*tracer->sampled_seq));

	tracer->bpf = idle_bpf__open();
	if (!tracer->bpf)
		return -errno;
	tracer->bpf->rodata->may_read_kernel = !!tracer->kernel;
	tracer->bpf->rodata->nr_slots = tracer->nr_slots;
	err = bpf_map__set_value_size(tracer->bpf->maps.bss,
				      tracer->nr_slots * sizeof(*tracer->slots));
	if (!err)
		err = idle_bpf__load(tracer->bpf);
	if (err)
		return err;

	*attachment = shared_tracer_find(&tracer->shared, tracer->bpf, cpus);
	tracer->slots = tracer->shared.slots ?: tracer->bpf->bss->slots;
	return tracer->shared.slots ? 0 : idle_bpf__attach(tracer->bpf);
}

struct idle_tracer *idle_tracer_start(const struct kernel_state *kernel, const struct cpuset *cpus,
				      struct source_status *status)
{
	struct idle_tracer *tracer = must_calloc(1, sizeof(*tracer));
	int err;

	refusal_listen();
	tracer->kernel = kernel;
	err = load(tracer, cpus, &status->attachment);
	status->on = !err;
	if (!err)
		return tracer;

	*status->hint = '\0';
	text_add(status->hint, "", "No BPF tracer, so exposure is given as bounds: %s.",
		 refusal_text(err));
	idle_tracer_stop(tracer);
	return NULL;
}

void idle_tracer_stop(struct idle_tracer *tracer)
{
	if (!tracer)
		return;
	shared_tracer_put(&tracer->shared);
	idle_bpf__destroy(tracer->bpf);
	free(tracer->sampled_seq);
	free(tracer);
}

/*
 * A slot starts out as running, and a CPU that was asleep by then would never correct that. One
 * IPI makes it true on any kernel, whatever state the CPU was in and whoever else is attached.
 */
static void wake_if_silent(struct idle_tracer *tracer, int cpu)
{
	if (READ_ONCE(tracer->slots[cpu].seq))
		return;
	/* ENXIO is a CPU that has just gone offline, and will report when it is back. */
	if (program_run_on(tracer->bpf->progs.wake, cpu) < 0 && errno != ENXIO)
		fail(EX_OSERR,
		     "cannot learn whether CPU %d is asleep (%m): the kernel lacks "
		     "BPF_F_TEST_RUN_ON_CPU",
		     cpu);
}

void idle_tracer_set_cpus(struct idle_tracer *tracer, const struct machine *machine,
			  const struct cpuset *cpus)
{
	struct cpuset newcomers = {};

	if (machine->nr_cpus > tracer->nr_slots)
		fail(EX_OSERR, "CPU %d is present but not among the possible CPUs",
		     machine->nr_cpus - 1);

	for_each_cpu(cpu, cpus) {
		struct idle_slot *slot = &tracer->slots[cpu];

		WRITE_ONCE(slot->sibling, program_sibling(machine, cpu));
		WRITE_ONCE(slot->idle_state_field,
			   kernel_state_idle_state_field(tracer->kernel, machine, cpu));
		if (!slot->watched && cpuset_has(&machine->online, cpu))
			cpuset_add(&newcomers, cpu);
		WRITE_ONCE(slot->watched, 1);
	}
	for_each_cpu(cpu, &newcomers)
		wake_if_silent(tracer, cpu);
	if (!cpuset_empty(&newcomers))
		usleep(SETTLE_US);
}

void idle_tracer_sample(struct idle_tracer *tracer, struct sample *sample)
{
	for_each_cpu(cpu, &sample->machine.online) {
		if (!sample->cpus[cpu].watched)
			continue;
		tracer->sampled_seq[cpu] = READ_ONCE(tracer->slots[cpu].seq);
		slots_read(tracer->slots, cpu, program_now, &sample->cpus[cpu]);
	}
}

int idle_tracer_map(const struct idle_tracer *tracer)
{
	if (!tracer)
		return -1;
	return tracer->shared.slots ? tracer->shared.map : bpf_map__fd(tracer->bpf->maps.bss);
}

uint32_t idle_tracer_events(const struct idle_tracer *tracer, int cpu)
{
	return READ_ONCE(tracer->slots[cpu].seq);
}

bool idle_tracer_unmoved(const struct idle_tracer *tracer, int cpu)
{
	return tracer->sampled_seq[cpu] == idle_tracer_events(tracer, cpu);
}
