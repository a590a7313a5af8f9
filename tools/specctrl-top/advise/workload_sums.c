// SPDX-License-Identifier: GPL-2.0-only
#include "advise/workload_sums.h"

#include <stdlib.h>

#include "lib/fail.h"

static double room_on(const struct cpu_time *time, enum figure figure)
{
	return figure == FIGURE_EXPOSED || figure == FIGURE_IDLE_IBRS ||
			       figure == FIGURE_OFFLINE_IBRS ?
		       time->exposed.max :
		       time->busy.max;
}

/*
 * Time on no known CPU may have been on any that is allowed, as far as that CPU had such time. What
 * the others had no room for was surely there.
 */
static void spread(struct workload_report *workload, const struct account *account,
		   const struct sums *anywhere, const struct cpuset *cpus)
{
	for (enum figure figure = 0; figure < NR_FIGURES; figure++) {
		struct span ns = anywhere->ns[figure];
		double all_room = 0;

		for_each_cpu(cpu, cpus)
			all_room += room_on(&account->cpus[cpu], figure);
		for_each_cpu(cpu, cpus) {
			double room = room_on(&account->cpus[cpu], figure);

			span_add(&workload->cpus[cpu].sums.ns[figure],
				 (struct span){ clamp_to(ns.min - (all_room - room), room),
						fmin(ns.max, room) });
		}
	}
	if (anywhere->ns[FIGURE_RAN].max)
		cpuset_or(&workload->ran_on, cpus);
}

static void sum_cpus(const struct report *report)
{
	struct workload_report *workload = report->workload;
	struct thread_groups cpus = report_group(report, GROUP_BY_CPU, GROUP_BY_THREAD);
	struct cpuset allowed = workload->time->times.allowed;

	cpuset_and(&allowed, &workload->scope);
	for_each_group(group, &cpus) {
		if (*group->cpus == ANY_CPU)
			continue;
		workload->cpus[*group->cpus].sums = group->sums;
		if (group->sums.ns[FIGURE_RAN].max)
			cpuset_add(&workload->ran_on, *group->cpus);
	}
	spread(workload, &report->account, &cpus.list->sums, &allowed);
	thread_groups_free(&cpus);
}

static void consider_top_thread(struct workload_cpu *cpu, const struct actor *thread,
				const struct span *ns)
{
	if (ns[FIGURE_EXPOSED].min > cpu->top_thread_exposed_ns) {
		cpu->top_thread = thread;
		cpu->top_thread_exposed_ns = ns[FIGURE_EXPOSED].min;
	} else if (!cpu->top_thread_exposed_ns && ns[FIGURE_RAN].max > cpu->top_thread_ran_ns) {
		cpu->top_thread = thread;
		cpu->top_thread_ran_ns = ns[FIGURE_RAN].max;
	}
}

/* The rows come in the order of their threads, so each CPU sums one thread at a time. */
static void find_top_threads(const struct report *report)
{
	struct workload_report *workload = report->workload;
	const struct thread_table *table = &workload->time->times;
	struct {
		int who;
		struct sums sums;
	} *latest = must_calloc(report->account.nr_cpus, sizeof(*latest));

	for_each_thread_row(row, table) {
		if (row->cpu == ANY_CPU || !cpuset_has(&workload->scope, row->cpu))
			continue;
		cpuset_add(&workload->last_on, row->cpu);
		if (table->actors[row->who].kind != ACTOR_THREAD)
			continue;
		if (latest[row->cpu].who != row->who)
			latest[row->cpu].sums = (struct sums){};
		latest[row->cpu].who = row->who;
		sums_add_row(&latest[row->cpu].sums, row, table_actor(table, row->other));
		consider_top_thread(&workload->cpus[row->cpu], &table->actors[row->who],
				    latest[row->cpu].sums.ns);
	}
	free(latest);
}

void sum_workload(struct report *report, const struct cpuset *scope)
{
	struct workload_report *workload = must_calloc(1, sizeof(*workload));

	report->workload = workload;
	workload->time = report->account.workload;
	workload->scope = *scope;
	workload->any_cpu_is_in_scope = table_any_cpu_is_in(&workload->time->times, scope);
	workload->cpus = must_calloc(report->account.nr_cpus, sizeof(*workload->cpus));
	workload->whole = report_group(report, GROUP_ALL, GROUP_BY_THREAD);
	workload->all = workload->whole.list;
	workload->threads = report_group(report, GROUP_BY_THREAD, GROUP_BY_THREAD);
	workload->nr_threads = MAX(workload->time->nr_threads, workload->threads.count);
	sum_cpus(report);
	find_top_threads(report);
}
