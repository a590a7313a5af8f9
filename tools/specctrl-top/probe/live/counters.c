// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/counters.h"

#include <stdlib.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"

#define SECOND_LOOK_NS (20 * NSEC_PER_MSEC)

enum {
	USER,
	NICE,
	SYSTEM,
	IDLE,
	IOWAIT,
	IRQ,
	SOFTIRQ,
	STEAL,
	GUEST,
	GUEST_NICE,
	NR_TICK_FIELDS
};

void counters_sample_ticks(struct sample *sample, struct root *root)
{
	char *text = root_read(root, "proc/stat");

	if (!text)
		fail(EX_OSERR, "cannot read /proc/stat: %m");
	sample->time_ns = clock_now();
	sample->wall_ns = clock_read(CLOCK_REALTIME);

	for_each_line(line, text) {
		uint64_t ticks[NR_TICK_FIELDS] = {};
		struct cpu_sample *counts;
		int fields = 0;
		long cpu;

		if (!text_to_long(text_after(strsep(&line, " "), "cpu"), 10, &cpu) ||
		    cpu >= sample->machine.nr_cpus)
			continue;
		while (fields < NR_TICK_FIELDS &&
		       text_to_u64(strsep(&line, " "), 10, &ticks[fields]))
			fields++;
		if (fields <= SOFTIRQ)
			continue;

		counts = &sample->cpus[cpu];
		counts->has_ticks = true;
		counts->idle_ticks = ticks[IDLE] + ticks[IOWAIT];
		counts->user_ticks = ticks[USER] + ticks[NICE];
		counts->kernel_ticks = ticks[SYSTEM] + ticks[IRQ] + ticks[SOFTIRQ];
		counts->guest_ticks = ticks[GUEST] + ticks[GUEST_NICE];
		counts->steal_ticks = ticks[STEAL];
	}
}

/* A CPU's line has had the same fields since version 15 of the file. */
#define RUN_DELAY_FIELD 8

static bool sample_run_delays(struct sample *sample, struct root *root)
{
	char *text = root_read(root, "proc/schedstat");
	bool any = false;

	for_each_line(line, text) {
		uint64_t ns;
		long cpu;

		if (!text_to_long(text_after(strsep(&line, " "), "cpu"), 10, &cpu) ||
		    cpu >= sample->machine.nr_cpus)
			continue;
		for (int field = 1; field < RUN_DELAY_FIELD; field++)
			strsep(&line, " ");
		if (!text_to_u64(strsep(&line, " "), 10, &ns))
			continue;
		sample->cpus[cpu].has_run_delay = true;
		sample->cpus[cpu].run_delay_ms = ns / NSEC_PER_MSEC;
		any = true;
	}
	return any;
}

/* Pressure is a mean over the CPUs, so it is the second choice. RHEL has it off by default. */
void counters_sample_waits(struct sample *sample, struct root *root)
{
	const char *text, *total;

	if (sample_run_delays(sample, root))
		return;
	text = root_read(root, "proc/pressure/cpu");
	total = text ? strstr(text, "total=") : NULL;
	if (total)
		sample->pressure_ms = strtoull(total + strlen("total="), NULL, 10) * NSEC_PER_USEC /
				      NSEC_PER_MSEC;
}

static uint64_t read_counter(struct root *root, int cpu, int state, const char *name)
{
	uint64_t value = 0;

	/* The files go with a CPU that goes offline, and its figures are then not used. */
	text_to_u64(root_read(root, CPU_DIR "/cpu%d/cpuidle/state%d/%s", cpu, state, name), 10,
		    &value);
	return value;
}

/* Returns whether the CPU has ended a sleep since the last look. */
static bool read_cpuidle_counters(struct sample *sample, struct root *root, int cpu,
				  bool with_times)
{
	struct cpu_sample *counts = &sample->cpus[cpu];
	bool woke = false;

	for (int state = 0; state < sample->machine.nr_states; state++) {
		uint64_t entries = read_counter(root, cpu, state, "usage");

		woke |= entries != counts->states[state].entries;
		counts->states[state].entries = entries;
		if (with_times)
			counts->states[state].asleep_ns = read_counter(root, cpu, state, "time") *
							  NSEC_PER_USEC;
	}
	return woke;
}

/*
 * cpuidle books a sleep when it ends, so its counters say nothing of the open one. But if a CPU
 * woke between two looks, its open sleep is no longer than the time between them.
 */
void counters_sample_states(struct sample *sample, struct root *root)
{
	const struct timespec pause = clock_timespec(SECOND_LOOK_NS);
	const struct machine *machine = &sample->machine;
	struct cpuset cpus = {};

	for_each_cpu(cpu, &machine->online)
		if (sample->cpus[cpu].watched && machine->cpus[cpu].has_cpuidle)
			cpuset_add(&cpus, cpu);
	if (cpuset_empty(&cpus))
		return;

	for_each_cpu(cpu, &cpus) {
		sample->cpus[cpu].time_ns = clock_now();
		read_cpuidle_counters(sample, root, cpu, false);
	}
	nanosleep(&pause, NULL);
	for_each_cpu(cpu, &cpus) {
		struct cpu_sample *counts = &sample->cpus[cpu];
		bool woke = read_cpuidle_counters(sample, root, cpu, true);
		uint64_t now = clock_now();

		counts->open_ns = woke ? now - counts->time_ns : NS_UNKNOWN;
		counts->time_ns = now;
	}
}
