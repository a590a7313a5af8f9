// SPDX-License-Identifier: GPL-2.0-only
#include "timeline.h"

#include <stdlib.h>

#define STEP_NS	       NSEC_PER_MSEC
#define STEPS_PER_TICK (1000 / USER_HZ)
#define OFFLINE	       (-2)

struct simulated_cpu {
	int state;	  /* an idle state, STATE_RUNNING or OFFLINE */
	int sleep, awake; /* the mean number of steps of each */
	uint64_t slept_at, idle_steps, busy_steps;
	struct state_counts traced[NR_STATES], cpuidle[NR_STATES];
	double exposed_ns, shared_ns;
};

struct simulation {
	unsigned int seed;
	uint64_t now;
	int shallow_odds; /* The governor picks any allowed state once in so many sleeps. */
	struct machine machine;
	struct simulated_cpu cpus[TIMELINE_CPUS];
};

static int roll(struct simulation *sim, int sides)
{
	return rand_r(&sim->seed) % sides;
}

static bool is_idle(const struct simulated_cpu *cpu)
{
	return cpu->state >= 0 && cpu->state < NR_SKYLAKE_STATES;
}

static void wake(struct simulation *sim, struct simulated_cpu *cpu)
{
	if (!is_idle(cpu))
		return;
	cpu->cpuidle[cpu->state].entries++;
	cpu->cpuidle[cpu->state].asleep_ns += sim->now - cpu->slept_at;
	cpu->state = STATE_RUNNING;
}

static void go_idle(struct simulation *sim, int number)
{
	const struct machine *machine = &sim->machine;
	long limit_us = MIN(machine->dma.limit_us, machine->cpus[number].resume_latency_us);
	struct simulated_cpu *cpu = &sim->cpus[number];

	cpu->state = roll(sim, sim->shallow_odds) ? C6 : roll(sim, NR_SKYLAKE_STATES);
	while (cpu->state > POLL && (machine->cpus[number].disabled & BIT(cpu->state) ||
				     machine->states[cpu->state].latency_us > limit_us))
		cpu->state--;
	cpu->slept_at = sim->now;
	cpu->traced[cpu->state].entries++;
}

static void plug(struct simulation *sim, int number)
{
	struct simulated_cpu *cpu = &sim->cpus[number];
	struct cpuset just = {};

	wake(sim, cpu);
	cpuset_add(&just, number);
	sim->machine.cpus[number].plug_id++;
	if (cpu->state == OFFLINE)
		cpuset_or(&sim->machine.online, &just);
	else
		cpuset_remove(&sim->machine.online, &just);
	cpu->state = cpu->state == OFFLINE ? STATE_RUNNING : OFFLINE;
}

static void change_something(struct simulation *sim)
{
	struct machine *machine = &sim->machine;
	struct cpu *cpu = &machine->cpus[roll(sim, TIMELINE_CPUS)];

	switch (roll(sim, 5)) {
	case 0:
		machine->dma.limit_us = machine->dma.limit_us == LATENCY_ANY ? 10 : LATENCY_ANY;
		break;
	case 1:
		cpu->disabled ^= BIT(C6);
		break;
	case 2:
		cpu->resume_latency_us = cpu->resume_latency_us == LATENCY_ANY ? 2 : LATENCY_ANY;
		break;
	case 3:
		machine->ibrs_off_module.enabled ^= true;
		machine->ibrs_off_module.changes++;
		break;
	default:
		/* The first core stays whole, so SMT stays active. */
		plug(sim, 2 + roll(sim, 2));
	}
	/* Without the tracer, the tool takes a long sleep to be in a state that is allowed now. */
	for_each_entry(sleeper, sim->cpus)
		wake(sim, sleeper);
}

static bool holds_ibrs(const struct simulation *sim, int state)
{
	if (state == OFFLINE)
		return sim->machine.kernel.has_ibrs_off == NO;
	if (state == C1 || state == C1E)
		return !sim->machine.ibrs_off_module.enabled;
	return state == POLL;
}

static void step(struct simulation *sim)
{
	for (int number = 0; number < TIMELINE_CPUS; number++) {
		struct simulated_cpu *cpu = &sim->cpus[number];

		if (is_idle(cpu) && !roll(sim, cpu->sleep)) {
			wake(sim, cpu);
		} else if (cpu->state == POLL ||
			   (cpu->state == STATE_RUNNING && !roll(sim, cpu->awake))) {
			/* poll_idle() soon gives up, and the governor then chooses again. */
			wake(sim, cpu);
			go_idle(sim, number);
		}
	}
	for (int number = 0; number < TIMELINE_CPUS; number++) {
		struct simulated_cpu *cpu = &sim->cpus[number], *sibling = &sim->cpus[number ^ 1];

		if (is_idle(cpu)) {
			cpu->idle_steps++;
			cpu->traced[cpu->state].asleep_ns += STEP_NS;
			/* To the tracer, a CPU that is offline looks as if it were running. */
			cpu->traced[cpu->state].partner_ran_ns += is_idle(sibling) ? 0 : STEP_NS;
		} else if (cpu->state == STATE_RUNNING) {
			cpu->busy_steps++;
			cpu->exposed_ns += holds_ibrs(sim, sibling->state) ? STEP_NS : 0;
			if (sibling->state == STATE_RUNNING || sibling->state == POLL)
				cpu->shared_ns += STEP_NS;
		}
	}
	sim->now += STEP_NS;
}

static void lose(struct machine *machine, unsigned int losses)
{
	for (int state = 0; losses & BIT(LOSS_ENTER_NAMES) && state < NR_STATES; state++)
		*machine->states[state].enter = '\0';
	if (losses & BIT(LOSS_DMA_LIMIT))
		machine->dma.limit_us = LATENCY_UNKNOWN;
	if (losses & BIT(LOSS_MODULE_PARAMETERS))
		machine->kernel.has_ibrs_off = machine->kernel.ibrs_off = UNKNOWN;
	if (losses & BIT(LOSS_RELEASE))
		*machine->kernel.release = '\0';
	if (losses & BIT(LOSS_MODE))
		machine->mode = MODE_UNKNOWN;
	for (int number = 0; number < TIMELINE_CPUS; number++) {
		struct cpu *cpu = &machine->cpus[number];

		if (losses & BIT(LOSS_RESUME_LATENCY))
			cpu->resume_latency_us = LATENCY_UNKNOWN;
		if (losses & BIT(LOSS_DISABLE_FILES)) {
			cpu->disabled = 0;
			cpu->unreadable = BIT(NR_SKYLAKE_STATES) - 1;
		}
		if (losses & BIT(LOSS_TOPOLOGY)) {
			cpu->paired = false;
			cpu->next_sibling = number;
		}
	}
}

static struct sample *take_sample(const struct simulation *sim, unsigned int losses)
{
	bool traced = !(losses & BIT(LOSS_TRACER));
	struct machine machine;
	struct sample *sample;

	machine_copy(&machine, &sim->machine);
	lose(&machine, losses);
	sample = fixture_sample(&machine, sim->now, traced);
	machine_free(&machine);

	for (int number = 0; number < TIMELINE_CPUS; number++) {
		const struct simulated_cpu *cpu = &sim->cpus[number];
		struct cpu_sample *counts = &sample->cpus[number];

		memcpy(counts->states, traced ? cpu->traced : cpu->cpuidle, sizeof(counts->states));
		counts->idle_ticks = cpu->idle_steps / STEPS_PER_TICK;
		counts->user_ticks = cpu->busy_steps / STEPS_PER_TICK;
		counts->state = traced && cpu->state != OFFLINE ? cpu->state : STATE_UNKNOWN;
		if (cpu->state == OFFLINE)
			counts->traced = counts->has_ticks = false;
	}
	return sample;
}

static void set_up(struct simulation *sim)
{
	static const char *const enter[] = { "poll_idle", "intel_idle_irq", "intel_idle",
					     "intel_idle_ibrs" };
	static const int spells[] = { 2, 30, 400, 100000 };
	struct machine *machine = &sim->machine;

	fixture_machine(machine, TIMELINE_CPUS, 2);
	for (int state = 0; state < NR_SKYLAKE_STATES; state++)
		strcpy(machine->states[state].enter, enter[state]);
	if (roll(sim, 2))
		machine->kernel = (struct kernel){ "6.1.0", .has_ibrs_off = NO, .ibrs_off = NO };
	machine->ibrs_off_module = (struct ibrs_off_module){ .loaded = true,
							     .states = BIT(C1) | BIT(C1E),
							     .cpus = machine->present };
	sim->shallow_odds = spells[roll(sim, ARRAY_SIZE(spells))];
	for_each_entry(cpu, sim->cpus)
		*cpu = (struct simulated_cpu){ STATE_RUNNING, spells[roll(sim, ARRAY_SIZE(spells))],
					       spells[roll(sim, ARRAY_SIZE(spells))] };
	for (int changes = roll(sim, 3); changes; changes--)
		change_something(sim);
}

void timeline_make(struct timeline *timeline, unsigned int seed, unsigned int losses, bool changes)
{
	struct simulation sim = { seed, NSEC_PER_SEC };

	set_up(&sim);
	for (int number = 0; number <= TIMELINE_INTERVALS; number++) {
		for (int steps = 200 + roll(&sim, 600); steps; steps--) {
			if (changes && !roll(&sim, 1500))
				change_something(&sim);
			step(&sim);
		}
		timeline->samples[number] = take_sample(&sim, losses);
		for (int cpu = 0; cpu < TIMELINE_CPUS; cpu++) {
			if (!number)
				sim.cpus[cpu].exposed_ns = sim.cpus[cpu].shared_ns = 0;
			timeline->exposed_ns[number][cpu] = sim.cpus[cpu].exposed_ns;
			timeline->shared_ns[number][cpu] = sim.cpus[cpu].shared_ns;
		}
	}
	machine_free(&sim.machine);
}

void timeline_free(struct timeline *timeline)
{
	for_each_entry(sample, timeline->samples)
		sample_free(*sample);
}

void timeline_sum(const struct timeline *timeline, int from, int to, struct account *sum)
{
	*sum = (struct account){};
	for (int number = from; number < to; number++) {
		struct account interval;

		account_between(&interval, timeline->samples[number],
				timeline->samples[number + 1]);
		account_add(sum, &interval);
	}
}
