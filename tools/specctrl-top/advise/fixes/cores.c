// SPDX-License-Identifier: GPL-2.0-only
#include "advise/fixes/cores.h"

/* A machine is full if no core is quiet, and its CPUs were this busy on average. */
#define FULL 0.8

static const struct survey *survey_of(const struct report *report)
{
	static const struct survey unknown;

	return report->workload ? &report->workload->time->placements.survey : &unknown;
}

double cpu_busy(const struct report *report, int cpu)
{
	const struct account *account = &report->account;
	const struct survey *survey = survey_of(report);
	const struct cpu_time *time = &account->cpus[cpu];
	double busy = time->measured_ns == account->ns ? time->busy.max / account->ns :
							 1 - time->idle_ticks_ns / account->ns;

	return fmax(busy - (cpu == survey->own_cpu ? (double)survey->own_permille / 1000 : 0), 0);
}

bool core_is_free(const struct report *report, int cpu)
{
	double busy = cpu_busy(report, cpu);

	for_each_sibling(sibling, report->machine, cpu)
		busy += report_is_online(report, sibling) ? cpu_busy(report, sibling) : 0;
	return busy < NOISY && !core_is_unknown(report->machine, cpu);
}

struct cpuset quiet_cores(const struct report *report)
{
	struct cpuset cpus = {};

	for_each_cpu(cpu, &report->machine->online)
		if (core_is_free(report, cpu))
			cpuset_add(&cpus, cpu);
	return cpus;
}

/* A thread that is kept to isolated CPUs is as good as pinned, since nothing will move it. */
struct cpuset claimed_cores(const struct report *report)
{
	const struct machine *machine = report->machine;
	const struct survey *survey = survey_of(report);
	struct cpuset cpus = survey->reserved;

	cpuset_or(&cpus, &survey->exclusive);
	cpuset_or(&cpus, &survey->unlisted);
	for_each_resident(resident, survey)
		if (is_within_one_core(machine, &resident->affinity) ||
		    cpuset_covers(&machine->isolated, &resident->affinity))
			cpuset_or(&cpus, &resident->affinity);
	cpuset_and(&cpus, &machine->present);
	machine_add_siblings(machine, &cpus);
	return cpus;
}

struct cpuset roaming_cpus(const struct report *report)
{
	struct cpuset cpus = report->machine->online;

	if (cpuset_meets(&cpus, &survey_of(report)->roaming))
		cpuset_and(&cpus, &survey_of(report)->roaming);
	cpuset_remove(&cpus, &report->machine->isolated);
	return cpus;
}

void find_free_cores(const struct report *report, struct finding *finding)
{
	struct contention *contention = &finding->contention;
	struct cpuset claimed = claimed_cores(report), used = finding->cpus;
	double busy = 0;

	contention->free = quiet_cores(report);
	for_each_cpu(cpu, &report->machine->online)
		busy += cpu_busy(report, cpu);
	contention->machine_is_full = cpuset_empty(&contention->free) &&
				      busy >= FULL * cpuset_count(&report->machine->online);

	machine_add_siblings(report->machine, &used);
	cpuset_remove(&contention->free, &used);
	placements_keep_node(&report->workload->time->placements, finding->victim,
			     &contention->free);
	contention->claimed = contention->free;
	cpuset_and(&contention->claimed, &claimed);
	cpuset_remove(&contention->free, &claimed);
}

int ibrs_sibling_of(const struct report *report, int cpu)
{
	const struct machine *machine = report->machine;

	if (machine->mode != MODE_IBRS || kernel_ibrs_slows(machine) == NO)
		return -1;
	for_each_sibling(sibling, machine, cpu)
		if (report_is_online(report, sibling) ?
			    idle_can_clear(report->idle, sibling) != YES :
			    idle_offline_ibrs(report->idle, sibling).on != NO)
			return sibling;
	return -1;
}
