// SPDX-License-Identifier: GPL-2.0-only
#include "account/unseen_threads.h"

#include "lib/fail.h"
#include "lib/text.h"

static void widen(struct unnamed_time *unnamed, double ns)
{
	unnamed->ran_ns += (uint64_t)ns;
	unnamed->waited_ns += (uint64_t)ns;
	unnamed->exposed_ns += (uint64_t)ns;
}

static void widen_threads(struct thread_table *table, double ns)
{
	for (size_t i = 0; i < table->nr_actors; i++)
		if (table->actors[i].kind == ACTOR_THREAD)
			widen(&table->actors[i].unnamed, ns);
	widen(&table->unnamed, ns);
	table->unnamed_born = UINT64_MAX;
}

void workload_allow_unseen(struct workload_time *workload, double ns, const struct cpuset *cpus)
{
	struct thread_table *table = &workload->times;
	struct thread_row row = { table_add_actor(table, &(struct actor){ ACTOR_OTHER }),
				  THREAD_RUNNING,
				  NO_ACTOR,
				  ANY_CPU,
				  { 0, ns * cpuset_count(cpus) } };

	widen_threads(table, ns);
	cpuset_or(&table->allowed, cpus);
	table_add_row(table, row);
	row.state = THREAD_RUNNABLE;
	table_add_row(table, row);
	table_merge(table);
}

static void add_cpu(struct thread_table *table, const struct cpu_time *time, int cpu, bool surely)
{
	const struct span ns[NR_FIGURES] = {
		[FIGURE_RAN] = time->busy,
		[FIGURE_SHARED] = time->shared,
		[FIGURE_EXPOSED] = time->exposed,
		[FIGURE_IDLE_IBRS] = time->held_beside[ACTIVITY_IDLE],
		[FIGURE_OFFLINE_IBRS] = time->held_beside[ACTIVITY_OFFLINE],
	};

	for (enum figure figure = 0; figure < NR_FIGURES; figure++) {
		struct thread_row row = { 0, THREAD_INFERRED, NO_ACTOR, cpu, ns[figure], figure };

		row.ns.min = surely ? row.ns.min : 0;
		if (figure == FIGURE_RAN)
			row.state = THREAD_RUNNING;
		if (row.ns.max)
			table_add_row(table, row);
	}
}

/* What the CPUs did was done by threads with no name, which for all that runs are surely its. */
static struct workload_time *from_cpus(const struct account *account,
				       const struct workload_time *like)
{
	struct workload_time *workload = must_calloc(1, sizeof(*workload));
	struct thread_table *table = &workload->times;

	text_set(workload->name, like->name);
	workload->is_everything = like->is_everything;
	workload->has_stalls = like->has_stalls;
	table->limits = like->times.limits;
	table_add_actor(table, &(struct actor){ ACTOR_OTHER });
	for (int cpu = 0; cpu < account->nr_cpus; cpu++)
		if (account->cpus[cpu].measured_ns)
			add_cpu(table, &account->cpus[cpu], cpu, like->is_everything);
	table_add_row(table, (struct thread_row){ 0,
						  THREAD_RUNNABLE,
						  NO_ACTOR,
						  ANY_CPU,
						  { 0, account->ns * account->nr_cpus } });
	table->allowed = account_now(account)->machine.present;
	widen_threads(table, account->ns);
	table_merge(table);
	return workload;
}

void account_add_workload(struct account *sum, const struct account *later)
{
	struct workload_time *made = NULL;

	if (sum->ns && !sum->workload && later->workload) {
		sum->workload = from_cpus(sum, later->workload);
	} else if (later->ns && sum->workload && !later->workload) {
		made = from_cpus(later, sum->workload);
	} else if (sum->workload && later->workload &&
		   !text_is(sum->workload->name, later->workload->name)) {
		made = workload_copy(later->workload);
		widen_threads(&made->times, sum->ns);
		widen_threads(&sum->workload->times, later->ns);
		text_set(sum->workload->name, made->name);
		sum->workload->is_everything = made->is_everything;
	}
	workload_add(&sum->workload, made ?: later->workload);
	workload_free(made);
}
