// SPDX-License-Identifier: GPL-2.0-only
#include "advise/free_cores.h"

/*
 * A core is free if its CPUs together were busy for less than this: a thread there would be quiet.
 */
#define FREE 0.2

/* CPUs are full if they were this busy on average. */
#define FULL 0.8

static double busy_share(const struct report *report, int cpu)
{
	const struct account *account = &report->account;
	const struct cpu_time *time = &account->cpus[cpu];

	if (time->measured_ns == account->ns)
		return time->busy.max / account->ns;
	return 1 - time->idle_ticks_ns / account->ns;
}

static bool are_full(const struct report *report, const struct cpuset *cpus)
{
	double busy = 0;

	for_each_cpu(cpu, cpus)
		busy += busy_share(report, cpu);
	return busy >= FULL * cpuset_count(cpus);
}

/* The online CPUs whose cores the workload does not need. */
static struct cpuset other_cores(const struct report *report, const struct finding *finding)
{
	struct cpuset used = finding->cpus, cpus = report->machine->online;

	for_each_cpu(cpu, &report->workload->ran_on)
		if (over_threshold(report, report->workload->cpus[cpu].sums.ns[FIGURE_RAN]) == YES)
			cpuset_add(&used, cpu);
	machine_add_siblings(report->machine, &used);
	cpuset_remove(&cpus, &used);
	return cpus;
}

bool core_is_free(const struct report *report, int cpu)
{
	double busy = busy_share(report, cpu);

	for_each_sibling(sibling, report->machine, cpu)
		busy += report_is_online(report, sibling) ? busy_share(report, sibling) : 0;
	return busy < FREE && !core_is_unknown(report->machine, cpu);
}

void find_free_cores(const struct report *report, struct finding *finding)
{
	struct cpuset cpus = other_cores(report, finding);

	placements_keep_node(&report->workload->time->placements, finding->victim, &cpus);
	for_each_cpu(cpu, &cpus)
		if (core_is_free(report, cpu))
			cpuset_add(&finding->contention.free, cpu);
	finding->contention.machine_is_full = cpuset_empty(&finding->contention.free) &&
					      are_full(report, &report->machine->online);
}

/* Isolated CPUs are kept for somebody, and the scheduler does not spread work over them. */
static bool keep_usable(const struct report *report, const struct cpuset *permitted,
			struct cpuset *cpus)
{
	cpuset_and(cpus, permitted);
	cpuset_remove(cpus, &report->machine->isolated);
	return !cpuset_empty(cpus) && !are_full(report, cpus);
}

bool room_for_unit(const struct report *report, const struct finding *finding,
		   const struct cpuset *permitted, struct cpuset *cpus)
{
	*cpus = other_cores(report, finding);
	return !finding->contention.machine_is_full && keep_usable(report, permitted, cpus);
}

bool room_for_neighbour(const struct report *report, const struct finding *finding,
			const struct cpuset *permitted, struct cpuset *cpus)
{
	struct cpuset near = *permitted;

	*cpus = finding->contention.free;
	placements_keep_node(&report->workload->time->placements, finding->victim, &near);
	return keep_usable(report, permitted, cpus) ||
	       room_for_unit(report, finding, &near, cpus) ||
	       room_for_unit(report, finding, permitted, cpus);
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

/*
 * A sibling that clears IBRS counts for most, and then being as isolated as the victim is now. The
 * core of CPU 0 comes last, as much of the kernel's own work lands there.
 */
static int merit(const struct report *report, const struct finding *finding, int cpu)
{
	const struct cpuset *isolated = &report->machine->isolated;
	bool beside_cpu_0 = !cpu;

	for_each_sibling(sibling, report->machine, cpu)
		beside_cpu_0 |= !sibling;
	return 4 * (ibrs_sibling_of(report, cpu) < 0) +
	       2 * (cpuset_has(isolated, cpu) == cpuset_has(isolated, finding->victim)) +
	       !beside_cpu_0;
}

int take_free_core(const struct report *report, const struct finding *finding,
		   const struct cpuset *permitted, struct cpuset *free)
{
	struct cpuset core = {};
	int best = -1;

	for_each_cpu(cpu, free)
		if (cpuset_has(permitted, cpu) &&
		    (best < 0 || merit(report, finding, cpu) > merit(report, finding, best)))
			best = cpu;
	if (best < 0)
		return -1;
	cpuset_add(&core, best);
	machine_add_siblings(report->machine, &core);
	cpuset_remove(free, &core);
	return best;
}
