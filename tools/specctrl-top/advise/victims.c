// SPDX-License-Identifier: GPL-2.0-only
#include "advise/victims.h"

#include <stdlib.h>

static int longest_first(const void *first, const void *second)
{
	static const enum figure keys[] = { FIGURE_RAN, FIGURE_WAITED };
	const struct thread_group *a = first, *b = second;

	for_each_entry(key, keys)
		if (a->sums.ns[*key].max != b->sums.ns[*key].max)
			return ORDER(b->sums.ns[*key].max, a->sums.ns[*key].max);
	return ORDER(a->actor, b->actor);
}

static int victims_first(const void *first, const void *second)
{
	return group_compare_harm(first, second) ?: longest_first(first, second);
}

/* A starved thread ran least, so running time alone would leave it out first. */
void rank_threads(struct workload_report *workload)
{
	struct thread_groups *threads = &workload->threads;
	const struct thread_table *table = &workload->time->times;

	workload->nr_reported = MIN(threads->count, MAX_THREADS_REPORTED);
	if (workload->nr_reported < threads->count)
		qsort(threads->list, threads->count, sizeof(*threads->list), victims_first);
	qsort(threads->list, workload->nr_reported, sizeof(*threads->list), longest_first);

	for (size_t i = workload->nr_reported; i < threads->count; i++)
		span_add(&workload->other_ns, threads->list[i].sums.ns[FIGURE_RAN]);
	for_each_thread_row(row, table)
		if (table->actors[row->who].kind == ACTOR_OTHER && row->state == THREAD_RUNNING)
			span_add(&workload->other_ns,
				 span_if(workload_scope_has(workload, row->cpu), row->ns));
}

void rank_victims(const struct report *report)
{
	struct workload_report *workload = report->workload;
	struct thread_groups *processes = &workload->processes;

	*processes = report_group(report, GROUP_BY_PROCESS, GROUP_BY_PROCESS);
	for_each_group(thread, &workload->threads) {
		struct thread_group *process;

		if (!thread->is_victim)
			continue;
		process = groups_find(processes, GROUP_BY_PROCESS, thread->actor);
		if (!process->is_victim && workload->nr_victims < MAX_VICTIMS)
			workload->nr_victims++;
		process->is_victim = true;
	}
	qsort(processes->list, processes->count, sizeof(*processes->list), victims_first);
}
