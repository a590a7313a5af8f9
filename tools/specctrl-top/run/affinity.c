// SPDX-License-Identifier: GPL-2.0-only
#include "run/affinity.h"

#include <sched.h>

#include "lib/fail.h"

/* A cpuset is laid out as the kernel's own mask is. */
void affinity_get(struct cpuset *cpus)
{
	if (sched_getaffinity(0, sizeof(*cpus), (cpu_set_t *)cpus))
		fail(EX_OSERR, "cannot learn which CPUs we may run on: %m");
}

bool affinity_set(pid_t tid, const struct cpuset *cpus)
{
	return !sched_setaffinity(tid, sizeof(*cpus), (const cpu_set_t *)cpus);
}

void affinity_refuse(int cpu)
{
	fail(EX_OSERR, "cannot run on CPU %d: it is offline, or outside our cpuset", cpu);
}

void affinity_pin(pid_t tid, int cpu)
{
	struct cpuset cpus = {};

	cpuset_add(&cpus, cpu);
	if (!affinity_set(tid, &cpus))
		affinity_refuse(cpu);
}

/* Stays among the CPUs that the caller gave us, if any of those will do. */
static bool move_off(const struct machine *machine, const struct cpuset *avoided)
{
	struct cpuset cpus;

	affinity_get(&cpus);
	cpuset_remove(&cpus, avoided);
	if (affinity_set(0, &cpus))
		return true;
	cpus = machine->online;
	cpuset_remove(&cpus, avoided);
	return affinity_set(0, &cpus);
}

void affinity_keep_away(const struct machine *machine, const struct cpuset *victims)
{
	struct cpuset threads = machine->isolated, cores;

	cpuset_or(&threads, victims);
	cores = threads;
	machine_add_siblings(machine, &cores);
	if (!cpuset_empty(&cores) && !move_off(machine, &cores) && !move_off(machine, &threads))
		move_off(machine, &machine->isolated);
}
