// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/ejected.h"

/* The time is kept as that of any CPU, for which the account gives bounds. */
static void forget_in_threads(struct thread_table *table, const struct cpuset *present)
{
	size_t kept = 0;

	for (struct thread_row *row = table->rows; row < table->rows + table->nr_rows; row++) {
		if (row->cpu == ANY_CPU || cpuset_has(present, row->cpu))
			continue;
		row->cpu = ANY_CPU;
		if (row->state == THREAD_RUNNING)
			row->other = NO_ACTOR;
		table->allowed = *present;
	}
	for (size_t i = 0; i < table->stalls.count; i++)
		if (cpuset_has(present, table->stalls.list[i].cpu))
			table->stalls.list[kept++] = table->stalls.list[i];
	table->stalls.count = kept;
}

static void forget_in_sleeps(struct sleeps *sleeps, const struct cpuset *present)
{
	int kept = 0;

	for (int i = 0; i < sleeps->nr_rows; i++)
		if (cpuset_has(present, sleeps->rows[i].cpu))
			sleeps->rows[kept++] = sleeps->rows[i];
	sleeps->nr_rows = kept;
}

void forget_ejected_cpus(struct sample *sample)
{
	const struct cpuset *present = &sample->machine.present;

	for_each_cpu(cpu, present)
		if (sample->cpus[cpu].partner >= sample->machine.nr_cpus)
			sample->cpus[cpu].partner = -1;
	if (sample->workload)
		forget_in_threads(&sample->workload->times, present);
	if (sample->sleeps)
		forget_in_sleeps(sample->sleeps, present);
}
