// SPDX-License-Identifier: GPL-2.0-only
/*
 * day FILE plain|compact|flight CPUS THREADS SECONDS SAMPLES: composes a recording of busy CPUs.
 * Each CPU's load, its split among four idle states and its sibling's overlap are drawn anew each
 * time. So is all that the threads do: each runs on four CPUs, and there runs beside another and
 * beside idle states, waits behind a third, and is interrupted. One in a hundred is new.
 */
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "model/thread_folding.h"
#include "record/writer.h"
#include "run/flight.h"

#define FLIGHT_BYTES (256 << 20)

static int nr_cpus, nr_threads;
static double interval_ns;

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
		.nr_cpus = nr_cpus,
		.cpus = must_calloc(nr_cpus, sizeof(*machine->cpus)),
		.driver = "intel_idle",
		.nr_states = ARRAY_SIZE(states),
		.dma = { LATENCY_ANY, .tuned_limit_us = LATENCY_ANY },
	};
	for (int state = 0; state < machine->nr_states; state++)
		machine->states[state] = states[state].state;
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		cpuset_add(&machine->present, cpu);
		machine->cpus[cpu] = (struct cpu){ cpu ^ 1, true, YES, true,
						   .resume_latency_us = LATENCY_ANY };
	}
	machine->online = machine->present;
}

static void run_cpu(struct cpu_sample *counts, int cpu, uint64_t time_ns)
{
	double idle_ns = about(0.3 * interval_ns), busy_ticks = (interval_ns - idle_ns) / 1e7;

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

static struct actor new_thread(int number, uint64_t time_ns)
{
	static int last_tid = 1000;
	int pod = number / 20;
	struct actor thread = {
		ACTOR_THREAD,
		{ 500 + pod, ++last_tid },
		.born = time_ns / (NSEC_PER_SEC / USER_HZ),
		.parent = 400 + pod,
		.tenant = { TENANT_POD },
		.policy = POLICY_OTHER,
	};

	text_add(thread.thread.comm, "", "worker-%d", number % 20);
	text_add(thread.process_comm, "", "app-%d", pod);
	text_add(thread.cgroup, "", "/kubepods.slice/kubepods-pod%08x.slice/crio-%08x%08x.scope",
		 pod * 2654435761U, pod * 2246822519U, pod * 3266489917U);
	text_add(thread.tenant.name, "", "shop/app-%d-%04x", pod, pod * 40503 & 0xffff);
	return thread;
}

static void add_time(struct thread_table *table, struct thread_row row, double mean_ns)
{
	row.ns = span_exactly(round(about(mean_ns)));
	if (row.state != THREAD_RUNNING) {
		row.count = 1 + (uint32_t)about(row.ns.min / 2e5);
		row.longest_ns = round(lesser(about(6e5), row.ns.min));
	}
	table_add_row(table, row);
}

/* The threads come first among the actors, then the timer and the idle states. */
static void run_thread(struct thread_table *table, int who, int cpu, double ns)
{
	int timer = nr_threads, c1e = timer + 1, c6 = timer + 2;
	int beside = (int)(nr_threads * drand48()), behind = (int)(nr_threads * drand48());

	add_time(table, (struct thread_row){ who, THREAD_RUNNING, beside, cpu }, 0.7 * ns);
	add_time(table, (struct thread_row){ who, THREAD_RUNNING, c1e, cpu }, 0.1 * ns);
	add_time(table, (struct thread_row){ who, THREAD_RUNNING, c6, cpu }, 0.2 * ns);
	add_time(table, (struct thread_row){ who, THREAD_INTERRUPTED, timer, cpu }, 0.003 * ns);
	add_time(table, (struct thread_row){ who, THREAD_RUNNABLE, behind, cpu }, 0.05 * ns);
}

static void add_stall(struct thread_table *table, const struct sample *sample)
{
	struct stall stall = { (int)(nr_threads * drand48()), (int)(nr_cpus * drand48()) };
	uint64_t ago_ns = (uint64_t)(interval_ns * drand48());

	stall.began_ns = sample->time_ns - ago_ns;
	stall.wall_ns = sample->wall_ns - ago_ns;
	stall.ns = (uint64_t)about(3e6);
	stall.behind.parts[0] = (struct stall_part){ (int)(nr_threads * drand48()), stall.ns };
	stall.sibling.parts[0] = (struct stall_part){ (int)(nr_threads * drand48()), stall.ns };
	stalls_add(&table->stalls, &stall);
}

static void run_threads(struct sample *sample, struct actor *threads)
{
	double ns = 0.68 * interval_ns * nr_cpus / nr_threads;
	struct thread_table *table;

	workload_free(sample->workload);
	sample->workload = must_calloc(1, sizeof(*sample->workload));
	*sample->workload = (struct workload_time){ "--threads", .is_everything = true,
						    .has_stalls = true, .nr_threads = nr_threads };
	table = &sample->workload->times;
	table->allowed = sample->machine.present;
	for (int i = 0; i < nr_threads; i++) {
		if (!threads[i].kind || drand48() < 0.01)
			threads[i] = new_thread(i, sample->time_ns);
		table_add_actor(table, &threads[i]);
	}
	table_add_actor(table, &(struct actor){ ACTOR_IRQ, .name = "timer", .irq = NO_IRQ });
	table_add_actor(table, &(struct actor){ ACTOR_IDLE, .state = 2 });
	table_add_actor(table, &(struct actor){ ACTOR_IDLE, .state = 3 });

	for (int who = 0; who < nr_threads; who++) {
		int cpu = 0;

		for (int visit = 0; visit < 4; visit++) {
			cpu = (int)(nr_cpus * drand48());
			run_thread(table, who, cpu, ns / 4);
		}
		add_time(table, (struct thread_row){ who, THREAD_STALLED, NO_ACTOR, cpu }, 6e5);
	}
	for (int i = 0; i < MAX_STALLS; i++)
		add_stall(table, sample);
	merge_and_cap(table);
}

static long number(const char *text)
{
	long value;

	if (!text_to_long(text, 10, &value))
		fail(EX_USAGE, "'%s' is not a number", text);
	return value;
}

int main(int argc, char **argv)
{
	struct recording_header header = { "bench", .threshold = 0.05 };
	struct recorder *recorder = NULL;
	struct flight *flight = NULL;
	struct machine machine;
	struct sample *sample;
	struct actor *threads;

	if (argc != 7)
		fail(EX_USAGE, "usage: day FILE plain|compact|flight CPUS THREADS SECONDS SAMPLES");
	nr_cpus = (int)number(argv[3]);
	nr_threads = (int)number(argv[4]);
	header.interval_ns = number(argv[5]) * NSEC_PER_SEC;
	header.compact = !text_is(argv[2], "plain");
	interval_ns = (double)header.interval_ns;
	if (text_is(argv[2], "flight"))
		flight = flight_open(argv[1], FLIGHT_BYTES, &header);
	else
		recorder = recorder_open(argv[1], false, &header);
	describe(&machine);
	threads = must_calloc(nr_threads, sizeof(*threads));
	sample = sample_new(&machine);
	sample->sources[SOURCE_BPF].on = true;
	sample->run = 1;

	while ((long)++sample->number <= number(argv[6])) {
		sample->time_ns = sample->number * header.interval_ns + (uint64_t)about(1e5);
		sample->wall_ns = 1700000000 * NSEC_PER_SEC + sample->time_ns;
		for (int cpu = 0; cpu < nr_cpus; cpu++)
			run_cpu(&sample->cpus[cpu], cpu, sample->time_ns);
		if (nr_threads)
			run_threads(sample, threads);
		if (header.compact)
			sample_round(sample);
		if (flight)
			flight_add(flight, sample);
		else if (!recorder_add(recorder, sample))
			break;
	}
	free(threads);
	sample_free(sample);
	machine_free(&machine);
	return (flight ? flight_close(flight) : recorder_close(recorder)) ? 0 : EX_OSERR;
}
