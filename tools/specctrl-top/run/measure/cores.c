// SPDX-License-Identifier: GPL-2.0-only
#include "run/measure/cores.h"

#include "advise/comparison.h"
#include "lib/fail.h"
#include "model/workload_report.h"
#include "probe/live/task.h"
#include "run/affinity.h"
#include "run/machine_report.h"

#define CHOICE_NS (500 * NSEC_PER_MSEC)

/* A thread counts if it ran for this share of the time that the busiest did. */
#define WORKER_AT_LEAST 0.2

static int sibling_among(const struct machine *machine, int cpu, const struct cpuset *cpus)
{
	for_each_sibling(sibling, machine, cpu)
		if (cpuset_has(cpus, sibling))
			return sibling;
	return -1;
}

static void add_worker(struct cpuset *cpus, const struct thread_group *worker,
		       const struct machine *machine, struct root *root)
{
	struct thread thread = worker->actor->thread;
	struct cpuset allowed;

	if (!task_read_status(&thread, root, &allowed))
		return;
	cpuset_and(&allowed, &machine->online);
	for_each_cpu(cpu, &allowed)
		if (sibling_among(machine, cpu, &allowed) >= 0)
			fail(EX_OSERR,
			     "%s (thread %d) may run on both CPUs of a core, so it has no sibling "
			     "to vary; pin it first: taskset -pc %d %d",
			     thread.comm, thread.tid, worker->nr_cpus ? *worker->cpus : cpu,
			     thread.tid);
	cpuset_or(cpus, &allowed);
}

/* Watches the service for a moment, to learn which of its threads do the work. */
static void find_service(struct cpuset *cpus, const struct machine *machine,
			 const struct options *options)
{
	struct options choice = *options;
	const struct workload_report *workload;
	struct root *root = root_open(NULL);
	struct report *report;

	choice.interval_ns = CHOICE_NS;
	choice.format = FORMAT_ANY;
	report = machine_report(&choice);
	workload = report->workload;
	for (size_t i = 0; i < workload->nr_reported; i++) {
		double ran_ns = workload->threads.list[i].sums.ns[FIGURE_RAN].max;

		if (ran_ns &&
		    ran_ns >= WORKER_AT_LEAST * workload->threads.list->sums.ns[FIGURE_RAN].max)
			add_worker(cpus, &workload->threads.list[i], machine, root);
	}
	report_free(report);
	root_close(root);

	if (!options->scope.all_cpus)
		cpuset_and(cpus, &options->scope.cpus);
	if (cpuset_empty(cpus))
		fail(EX_OSERR, "there is nothing to measure: the process of -p did not run%s",
		     options->scope.all_cpus ? "" : " on the CPUs of -c");
}

static void find_siblings(struct measurement *measurement, const struct machine *machine)
{
	for_each_cpu(cpu, &measurement->cpus) {
		int rival = sibling_among(machine, cpu, &measurement->cpus);

		if (rival >= 0)
			fail(EX_OSERR,
			     "the process works on both CPU %d and its sibling, CPU %d; move one "
			     "of those threads, or choose other cores with -c",
			     cpu, rival);
		if (measurement->vary != VARY_SSBD &&
		    sibling_among(machine, cpu, &machine->online) < 0)
			fail(EX_OSERR,
			     "there is nothing to measure: CPU %d and a sibling must both be "
			     "online; only --vary ssbd works with no sibling",
			     cpu);
		for_each_sibling(sibling, machine, cpu)
			if (cpuset_has(&machine->online, sibling))
				cpuset_add(&measurement->siblings, sibling);
	}
}

void cores_choose(struct measurement *measurement, const struct machine *machine,
		  const struct options *options)
{
	struct cpuset ours;

	if (options->counter) {
		find_service(&measurement->cpus, machine, options);
	} else if (options->scope.all_cpus) {
		/* The first CPUs tend to take the interrupts. */
		affinity_get(&ours);
		cpuset_add(&measurement->cpus, cpuset_last(&ours));
	} else {
		measurement->cpus = options->scope.cpus;
	}
	find_siblings(measurement, machine);
}

void cores_refuse_busy_sibling(const struct measurement *measurement, const struct account *account)
{
	const struct machine *machine = &account_now(account)->machine;
	struct cpuset rest = machine->online;

	cpuset_remove(&rest, &machine->isolated);
	cpuset_remove(&rest, &measurement->cpus);
	cpuset_remove(&rest, &measurement->siblings);

	for_each_cpu(cpu, &measurement->siblings) {
		const struct thread *thread = &account->cpus[cpu].thread;
		double busy = account->cpus[cpu].busy.min / account->ns;

		if (busy <= IDLE_SIBLING_AT_MOST)
			continue;
		if (!thread->tid || cpuset_empty(&rest))
			fail(EX_OSERR,
			     "the sibling, CPU %d, must be left idle, and it was %.0f%% busy; to "
			     "see with what, run: specctrl-top check --threads -c %d",
			     cpu, 100 * busy, cpu);
		fail(EX_OSERR,
		     "the sibling, CPU %d, must be left idle, and it was %.0f%% busy, mostly with "
		     "%s (pid %d); to free it, run: taskset -pc %s %d",
		     cpu, 100 * busy, thread->comm, thread->pid, cpuset_format(&rest), thread->tid);
	}
}
