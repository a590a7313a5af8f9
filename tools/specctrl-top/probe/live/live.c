// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/live.h"

#include <stdlib.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "model/spec_ctrl.h"
#include "probe/describe.h"
#include "probe/live/busiest_threads.h"
#include "probe/live/workload_sampler.h"
#include "probe/live/ejected.h"
#include "probe/live/hotplug.h"
#include "probe/live/idle_tracer.h"
#include "probe/live/kernel_state.h"
#include "probe/live/kvm.h"
#include "probe/live/msr.h"
#include "probe/live/sleep_tracer.h"
#include "probe/live/counters.h"
#include "probe/live/task.h"
#include "probe/module.h"
#include "probe/read.h"

/* Each CPU's settings are a few files, so a larger machine has them read less often. */
#define SETTINGS_NS_PER_CPU (50 * NSEC_PER_MSEC)
#define SETTINGS_NS_MOST    (5 * NSEC_PER_SEC)

/* The cache is cleared just after the entry event, so a younger sleep may not show it yet. */
#define SETTLED_SLEEP_NS (5 * NSEC_PER_MSEC)

/* Of the threads that are new since the last sample; the rest wait for the settings' turn. */
#define NEW_THREADS_PER_SAMPLE 16

struct live {
	struct root *root;
	struct machine machine;
	struct cpuset asked;
	bool all_cpus;
	bool hardware;

	struct kernel_state *kernel;
	struct idle_tracer *tracer;
	struct busiest_threads *threads;
	struct kvm *kvm;
	struct workload_sampler *workload;
	struct sleep_tracer *sleeps;
	struct source_status bpf;

	struct hotplug hotplug;
	uint64_t settings_due_ns;
	struct sample *last; /* what carries over: observations, and the threads' controls */
};

/* Returns whether every setting was read again. */
static bool refresh_machine(struct live *live)
{
	struct machine *machine = &live->machine;
	uint64_t now = clock_now();

	if (hotplug_follow(&live->hotplug, machine, live->root)) {
		if (live->kernel)
			kernel_state_describe(live->kernel, machine);
	} else if (now >= live->settings_due_ns || !live->tracer) {
		machine_read_settings(machine, live->root);
	} else {
		machine_read_global_settings(machine, live->root);
		return false;
	}
	live->settings_due_ns = now + MIN(machine->nr_cpus * SETTINGS_NS_PER_CPU, SETTINGS_NS_MOST);
	return true;
}

static void choose_cpus(const struct live *live, struct cpuset *cpus)
{
	*cpus = live->all_cpus ? live->machine.present : live->asked;
	cpuset_and(cpus, &live->machine.present);
	machine_add_siblings(&live->machine, cpus);
}

/* What was seen of the cache holds only while the same code runs in each state. */
static bool observations_hold(const struct machine *old, const struct machine *machine)
{
	return machine_same_states(old, machine) &&
	       ibrs_off_unchanged(&old->ibrs_off_module, &machine->ibrs_off_module) &&
	       machine_smt_active(old) == machine_smt_active(machine);
}

/* The cache tells of a state only if the CPU was in it from before the reading until after. */
static void observe_cache(const struct live *live, struct sample *sample)
{
	bool carry = live->last && observations_hold(&live->last->machine, &sample->machine);

	for_each_cpu(cpu, &sample->machine.online) {
		struct cpu_sample *counts = &sample->cpus[cpu];

		if (carry && cpu < live->last->machine.nr_cpus) {
			counts->seen_clear = live->last->cpus[cpu].seen_clear;
			counts->seen_set = live->last->cpus[cpu].seen_set;
		}
		if (!counts->traced || !counts->has_cache || counts->state == STATE_RUNNING ||
		    !idle_tracer_unmoved(live->tracer, cpu))
			continue;
		if (!(counts->cache & SPEC_CTRL_IBRS))
			counts->seen_clear |= BIT(counts->state);
		else if (counts->open_ns >= SETTLED_SLEEP_NS)
			counts->seen_set |= BIT(counts->state);
	}
}

/* ibrs_off.ko may have been switched between reading its settings and reading the cache. */
static void drop_stale_observations(const struct live *live, struct sample *sample)
{
	struct ibrs_off_module now;

	read_ibrs_off_module(&now, live->root);
	if (ibrs_off_unchanged(&sample->machine.ibrs_off_module, &now))
		return;
	for_each_cpu(cpu, &sample->machine.online) {
		sample->cpus[cpu].seen_clear = 0;
		sample->cpus[cpu].seen_set = 0;
	}
}

static void read_controls(const struct live *live, struct sample *sample, bool afresh)
{
	int budget = afresh ? INT_MAX : NEW_THREADS_PER_SAMPLE;

	for_each_cpu(cpu, &sample->machine.online) {
		struct thread *thread = &sample->cpus[cpu].thread;
		const struct thread *was = NULL;

		if (!thread->tid || !sample->cpus[cpu].watched)
			continue;
		if (!afresh && live->last && cpu < live->last->machine.nr_cpus)
			was = &live->last->cpus[cpu].thread;
		if (was && was->tid == thread->tid) {
			thread->ssbd = was->ssbd;
			thread->stibp = was->stibp;
		} else if (budget-- > 0) {
			task_read_status(thread, live->root, NULL);
		}
	}
}

/*
 * A CPU that is offline in two samples may have been online between them, or be on its way up or
 * down at either. A new plug_id says so.
 */
static void identify_offline_cpus(const struct live *live, struct sample *sample)
{
	struct machine *machine = &sample->machine;

	for_each_cpu(cpu, &machine->present) {
		if (cpuset_has(&machine->online, cpu) || !sample->cpus[cpu].watched)
			continue;
		machine->cpus[cpu].plug_id = live->tracer ? idle_tracer_events(live->tracer, cpu) :
							    0;
		if (sample->cpus[cpu].cache & SPEC_CTRL_IBRS &&
		    machine->kernel.has_ibrs_off != NO && !hotplug_cpu_is_dead(live->root, cpu))
			machine->cpus[cpu].plug_id = sample->time_ns;
	}
}

static void read_counters(struct live *live, struct sample *sample)
{
	bool interrupted;

	if (live->tracer)
		idle_tracer_sample(live->tracer, sample);
	else
		counters_sample_states(sample, live->root);
	counters_sample_ticks(sample, live->root);
	if (live->workload)
		workload_sampler_end_interval(live->workload, sample);
	if (live->sleeps)
		sleep_tracer_sample(live->sleeps, sample);
	forget_ejected_cpus(sample);
	counters_sample_waits(sample, live->root);

	if (live->kernel)
		kernel_state_sample(live->kernel, sample);
	interrupted = module_sample(sample, live->root, live->hardware);
	observe_cache(live, sample);
	drop_stale_observations(live, sample);
	identify_offline_cpus(live, sample);
	if (live->hardware && !interrupted) {
		if (!live->last)
			msr_require(&sample->machine, live->root);
		msr_sample(sample, live->root);
		*sample->sources[SOURCE_MODULE].hint = '\0';
	}
}

struct sample *live_sample(struct live *live)
{
	bool afresh = refresh_machine(live);
	struct sample *sample = sample_new(&live->machine);
	struct cpuset cpus;

	choose_cpus(live, &cpus);
	if (live->tracer)
		idle_tracer_set_cpus(live->tracer, &live->machine, &cpus);
	for_each_cpu(cpu, &cpus)
		sample->cpus[cpu].watched = true;
	sample->sources[SOURCE_BPF] = live->bpf;

	read_counters(live, sample);
	kvm_sample(live->kvm, sample);
	if (live->threads)
		busiest_threads_sample(live->threads, sample, live->root);
	read_controls(live, sample, afresh);
	if (live->workload)
		workload_sampler_read(live->workload, live->kernel, sample);

	/* The module may have told of cores that the next choice of CPUs should know. */
	hotplug_remember_cores(&live->machine, &sample->machine);
	sample_free(live->last);
	live->last = sample_copy(sample);
	return sample;
}

void live_sample_running_threads(struct live *live)
{
	if (live->kernel)
		kernel_state_sample_threads(live->kernel);
}

struct live *live_start(struct root *root, const struct machine *machine, const struct cpuset *cpus,
			bool hardware)
{
	struct live *live = must_calloc(1, sizeof(*live));
	struct cpuset watched;

	live->root = root;
	hotplug_start(&live->hotplug, root);
	live->hardware = hardware;
	live->all_cpus = !cpus;
	if (cpus)
		live->asked = *cpus;
	machine_copy(&live->machine, machine);

	live->kvm = kvm_start(root);
	live->kernel = kernel_state_start(root, &live->bpf);
	if (live->kernel)
		kernel_state_describe(live->kernel, &live->machine);
	else
		live->threads = busiest_threads_new();
	choose_cpus(live, &watched);
	live->tracer = idle_tracer_start(live->kernel, &watched, &live->bpf);

	/* The first sample is the dearest, and would count against the CPU that we run on. */
	sample_free(live_sample(live));
	if (live->last->sources[SOURCE_MODULE].on && live->tracer)
		*live->bpf.hint = '\0';
	return live;
}

void live_follow(struct live *live, struct workload_sampler *workload)
{
	workload_sampler_stop(live->workload);
	live->workload = workload;
	if (!workload)
		return;
	workload_sampler_start(workload, idle_tracer_map(live->tracer));
	sample_free(live_sample(live));
}

void live_trace_sleeps(struct live *live, bool on)
{
	sleep_tracer_stop(live->sleeps);
	live->sleeps = on ? sleep_tracer_start(live->root) : NULL;
}

void live_stop(struct live *live)
{
	sleep_tracer_stop(live->sleeps);
	workload_sampler_stop(live->workload);
	kvm_stop(live->kvm);
	idle_tracer_stop(live->tracer);
	kernel_state_stop(live->kernel);
	if (live->threads)
		busiest_threads_free(live->threads);
	sample_free(live->last);
	machine_free(&live->machine);
	free(live);
}
