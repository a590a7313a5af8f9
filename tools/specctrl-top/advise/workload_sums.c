// SPDX-License-Identifier: GPL-2.0-only
#include "advise/workload_sums.h"

#include <stdlib.h>

#include "lib/fail.h"

/* Past so many, threads and interrupts are listed together as the others. */
#define MAX_NAMED_PARTS 10

static const struct actor others = { ACTOR_OTHER };

static void parts_add(struct actor_times *parts, const struct actor *actor, struct span ns)
{
	parts->list = must_grow(parts->list, parts->count, sizeof(*parts->list));
	parts->list[parts->count++] =
		(struct actor_time){ actor->kind == ACTOR_OTHER ? &others : actor, ns };
}

static int by_actor(const void *first, const void *second)
{
	uintptr_t a = (uintptr_t)((const struct actor_time *)first)->actor;
	uintptr_t b = (uintptr_t)((const struct actor_time *)second)->actor;

	return (a > b) - (a < b);
}

static int largest_first(const void *first, const void *second)
{
	const struct actor_time *a = first, *b = second;

	if (a->ns.max != b->ns.max)
		return a->ns.max > b->ns.max ? -1 : 1;
	return (int)a->actor->kind - (int)b->actor->kind ?: by_actor(a, b);
}

static void parts_merge(struct actor_times *parts)
{
	struct actor_time *last = parts->list;

	qsort(parts->list, parts->count, sizeof(*last), by_actor);
	for (size_t i = 1; i < parts->count; i++) {
		if (parts->list[i].actor == last->actor)
			span_add(&last->ns, parts->list[i].ns);
		else
			*++last = parts->list[i];
	}
	parts->count = last + 1 - parts->list;
	qsort(parts->list, parts->count, sizeof(*last), largest_first);
}

static void parts_finish(struct actor_times *parts)
{
	int named = 0;

	if (!parts->count)
		return;
	parts_merge(parts);
	for (size_t i = 0; i < parts->count; i++)
		if (actor_has_name(parts->list[i].actor) && ++named > MAX_NAMED_PARTS)
			parts->list[i].actor = &others;
	parts_merge(parts);
}

static void thread_add(struct thread_report *thread, const struct thread_row *row,
		       const struct actor *actors)
{
	sums_add(&thread->sums, row->figure, row->ns);
	if (row->actor != NO_ACTOR)
		parts_add(row->figure == FIGURE_BESIDE ? &thread->beside : &thread->interrupts,
			  &actors[row->actor], row->ns);
	if (!thread->actor || row->figure != FIGURE_RAN || row->cpu == ANY_CPU || !row->ns.max)
		return;
	thread->cpus = must_grow(thread->cpus, thread->nr_cpus, sizeof(*thread->cpus));
	thread->cpus[thread->nr_cpus++] = row->cpu;
}

static void cpu_add(struct workload_report *workload, const struct thread_row *row)
{
	const struct actor *actor = &workload->time->times.actors[row->thread];
	struct workload_cpu *cpu = &workload->cpus[row->cpu];

	sums_add(&cpu->sums, row->figure, row->ns);
	if (row->figure == FIGURE_RAN) {
		cpuset_add(&workload->last_on, row->cpu);
		if (row->ns.max)
			cpuset_add(&workload->ran_on, row->cpu);
	}
	if (actor->kind != ACTOR_THREAD)
		return;
	if (row->figure == FIGURE_EXPOSED && row->ns.min > cpu->top_thread_exposed_ns) {
		cpu->top_thread = actor;
		cpu->top_thread_exposed_ns = row->ns.min;
	} else if (row->figure == FIGURE_RAN && !cpu->top_thread_exposed_ns &&
		   row->ns.max > cpu->top_thread_ran_ns) {
		cpu->top_thread = actor;
		cpu->top_thread_ran_ns = row->ns.max;
	}
}

static double room_on(const struct cpu_time *time, enum figure figure)
{
	return figure >= FIGURE_EXPOSED ? time->exposed.max : time->busy.max;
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

static int longest_first(const void *first, const void *second)
{
	static const enum figure keys[] = { FIGURE_RAN, FIGURE_WAITED };
	const struct thread_report *a = first, *b = second;

	for_each_entry(key, keys)
		if (a->sums.ns[*key].max != b->sums.ns[*key].max)
			return a->sums.ns[*key].max > b->sums.ns[*key].max ? -1 : 1;
	return a->actor < b->actor ? -1 : a->actor > b->actor;
}

/* An account's rows come in the order of their threads. */
static struct thread_report *thread_for(struct workload_report *workload, const struct actor *actor)
{
	if (!workload->nr_summed || workload->threads[workload->nr_summed - 1].actor != actor)
		workload->threads[workload->nr_summed++].actor = actor;
	return &workload->threads[workload->nr_summed - 1];
}

struct workload_report *workload_sum(const struct account *account, const struct cpuset *scope)
{
	struct workload_report *workload = must_calloc(1, sizeof(*workload));
	const struct thread_table *times = &account->workload->times;
	struct cpuset allowed = account->workload->allowed;
	struct sums anywhere = {};

	workload->time = account->workload;
	workload->threads = must_calloc(times->nr_actors, sizeof(*workload->threads));
	workload->cpus = must_calloc(account->nr_cpus, sizeof(*workload->cpus));
	cpuset_and(&allowed, scope);
	cpuset_and(&allowed, &account_now(account)->machine.present);

	for_each_thread_row(whole, times) {
		const struct actor *actor = &times->actors[whole->thread];
		struct thread_row row = *whole;

		if (row.cpu == ANY_CPU ? cpuset_empty(&allowed) : !cpuset_has(scope, row.cpu))
			continue;
		if (row.cpu == ANY_CPU && !cpuset_equal(&allowed, &workload->time->allowed))
			row.ns.min = 0;
		if (row.cpu == ANY_CPU)
			sums_add(&anywhere, row.figure, row.ns);
		else
			cpu_add(workload, &row);

		thread_add(&workload->all, &row, times->actors);
		if (actor->kind == ACTOR_THREAD)
			thread_add(thread_for(workload, actor), &row, times->actors);
		else if (row.figure == FIGURE_RAN)
			span_add(&workload->other_ns, row.ns);
	}
	spread(workload, account, &anywhere, &allowed);

	parts_finish(&workload->all.beside);
	parts_finish(&workload->all.interrupts);
	for (size_t i = 0; i < workload->nr_summed; i++) {
		parts_finish(&workload->threads[i].beside);
		parts_finish(&workload->threads[i].interrupts);
	}
	qsort(workload->threads, workload->nr_summed, sizeof(*workload->threads), longest_first);
	workload->nr_threads = MAX(workload->time->nr_threads, workload->nr_summed);
	workload->nr_reported = MIN(workload->nr_summed, MAX_THREADS_REPORTED);
	for (size_t i = workload->nr_reported; i < workload->nr_summed; i++)
		span_add(&workload->other_ns, workload->threads[i].sums.ns[FIGURE_RAN]);
	return workload;
}
