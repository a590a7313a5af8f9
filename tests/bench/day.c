// SPDX-License-Identifier: GPL-2.0-only
/*
 * day FILE plain|compact SAMPLES: composes a recording of 256 busy CPUs, sampled every 2 s. Each
 * CPU's load, its split among four idle states and its sibling's overlap are drawn anew each time.
 */
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "record/writer.h"

#define NR_CPUS	    256
#define INTERVAL_NS (2 * NSEC_PER_SEC)

static const struct {
	struct idle_state state;
	double share;	 /* of the idle time, on average */
	double sleep_ns; /* likewise */
} states[] = {
	{ { "POLL", "poll_idle", 0, 0 }, 0.002, 1e4 },
	{ { "C1", "intel_idle_irq", 2, 2, true }, 0.05, 5e4 },
	{ { "C1E", "intel_idle", 10, 20, true }, 0.25, 3e5 },
	{ { "C6", "intel_idle_ibrs", 133, 600, true }, 0.65, 2e6 },
};

/* Returns @mean, give or take a third. */
static double about(double mean)
{
	return mean * (2 + 2 * drand48()) / 3;
}

static void describe(struct machine *machine)
{
	*machine = (struct machine){
		.live = true,
		.mode = MODE_IBRS,
		.model = MODEL_SKYLAKE_X,
		.guest = NO,
		.kernel = { "6.12.0" },
		.smt_control = "on",
		.nr_cpus = NR_CPUS,
		.cpus = must_calloc(NR_CPUS, sizeof(*machine->cpus)),
		.driver = "intel_idle",
		.nr_states = ARRAY_SIZE(states),
		.dma = { LATENCY_ANY, .tuned_limit_us = LATENCY_ANY },
	};
	for (int state = 0; state < machine->nr_states; state++)
		machine->states[state] = states[state].state;
	for (int cpu = 0; cpu < NR_CPUS; cpu++) {
		cpuset_add(&machine->present, cpu);
		machine->cpus[cpu] = (struct cpu){ cpu ^ 1, true, YES, true,
						   .resume_latency_us = LATENCY_ANY };
	}
	machine->online = machine->present;
}

static void run_cpu(struct cpu_sample *counts, int cpu, uint64_t time_ns)
{
	double idle_ns = about(0.3 * INTERVAL_NS), busy_ticks = (INTERVAL_NS - idle_ns) / 1e7;

	for (int i = 0; i < ARRAY_SIZE(states); i++) {
		double ns = about(idle_ns * states[i].share);

		counts->states[i].entries += (uint64_t)about(ns / states[i].sleep_ns);
		counts->states[i].asleep_ns += (uint64_t)ns;
		counts->states[i].partner_ran_ns += (uint64_t)about(0.7 * ns);
	}
	counts->watched = counts->traced = counts->has_ticks = counts->has_cache = true;
	counts->partner = cpu ^ 1;
	counts->time_ns = time_ns + (uint64_t)about(200.0 * cpu);
	counts->state = drand48() < 0.7 ? STATE_RUNNING : 3;
	counts->open_ns = counts->state == STATE_RUNNING ? 0 : (uint64_t)about(1e6);
	counts->cache = counts->state == STATE_RUNNING;
	counts->idle_ticks += (uint64_t)(idle_ns / 1e7);
	counts->user_ticks += (uint64_t)(0.98 * busy_ticks);
	counts->kernel_ticks += (uint64_t)(0.02 * busy_ticks);
	if (!counts->thread.tid || drand48() < 0.1) {
		int worker = (int)(1000 * drand48());

		counts->thread = (struct thread){ 812, 1000 + worker };
		text_add(counts->thread.comm, "", "worker-%d", worker);
	}
}

int main(int argc, char **argv)
{
	struct recording_header header = { .interval_ns = INTERVAL_NS, .threshold = 0.05 };
	struct recorder *recorder;
	struct machine machine;
	struct sample *sample;
	long count;

	if (argc != 4 || !text_to_long(argv[3], 10, &count))
		fail(EX_USAGE, "usage: day FILE plain|compact SAMPLES");
	header.compact = text_is(argv[2], "compact");
	recorder = recorder_open(argv[1], true, &header);
	describe(&machine);
	sample = sample_new(&machine);
	sample->sources[SOURCE_BPF].on = true;

	for (long i = 1; i <= count; i++) {
		sample->time_ns = i * INTERVAL_NS + (uint64_t)about(1e5);
		sample->wall_ns = 1700000000 * NSEC_PER_SEC + sample->time_ns;
		for (int cpu = 0; cpu < NR_CPUS; cpu++)
			run_cpu(&sample->cpus[cpu], cpu, sample->time_ns);
		if (header.compact)
			sample_round(sample);
		if (!recorder_add(recorder, sample))
			break;
	}
	sample_free(sample);
	machine_free(&machine);
	recorder_publish(recorder);
	return recorder_close(recorder) ? 0 : EX_OSERR;
}
