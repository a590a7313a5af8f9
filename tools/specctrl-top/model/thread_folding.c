// SPDX-License-Identifier: GPL-2.0-only
#include "model/thread_folding.h"

#include <float.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/select.h"
#include "lib/text.h"

/* Time that a thread lost counts for this much more than time that it had. */
#define HARM_WEIGHT 8

static int greatest_first(const void *a, const void *b)
{
	return ORDER(*(const double *)b, *(const double *)a);
}

/* Overwrites all but the @most greatest of @count weights with NAN. */
static void keep_greatest(double *weights, size_t count, size_t most)
{
	double *scratch = must_dup(weights, count, sizeof(*scratch));
	double least = most ? select_greatest(scratch, count, most - 1) : INFINITY;
	size_t ties = 0;

	for (size_t i = 0; i < most; i++)
		ties += scratch[i] == least;
	for (size_t i = 0; i < count; i++) {
		if (weights[i] == least && ties)
			ties--;
		else if (weights[i] <= least)
			weights[i] = NAN;
	}
	free(scratch);
}

static bool differ_only_in_cpu(const struct thread_row *a, const struct thread_row *b)
{
	return a->who == b->who && a->state == b->state && a->other == b->other &&
	       a->detail == b->detail;
}

/*
 * The threads that roamed most go first. One that is pinned would save no row, and keeps its CPU.
 */
static bool drop_cpus(struct thread_table *table, size_t excess)
{
	double *saves = must_calloc(table->nr_actors, sizeof(*saves)), *sorted;
	size_t nr_roamers = 0;

	for (size_t i = 1; i < table->nr_rows; i++)
		if (table->actors[table->rows[i].who].kind == ACTOR_THREAD)
			saves[table->rows[i].who] += differ_only_in_cpu(&table->rows[i - 1],
									&table->rows[i]);
	sorted = must_dup(saves, table->nr_actors, sizeof(*sorted));
	qsort(sorted, table->nr_actors, sizeof(*sorted), greatest_first);
	for (size_t saved = 0;
	     saved < excess && nr_roamers < table->nr_actors && sorted[nr_roamers];)
		saved += (size_t)sorted[nr_roamers++];
	keep_greatest(saves, table->nr_actors, nr_roamers);

	for (struct thread_row *row = table->rows; row < table->rows + table->nr_rows; row++) {
		if (isnan(saves[row->who]) || row->cpu == ANY_CPU)
			continue;
		cpuset_add(&table->allowed, row->cpu);
		row->cpu = ANY_CPU;
	}
	free(sorted);
	free(saves);
	return nr_roamers;
}

static bool has_any_name(const struct actor *actor)
{
	return actor_has_name(actor) || (actor->kind == ACTOR_OTHER && actor->tenant.kind);
}

static bool names_another(const struct thread_table *table, const struct thread_row *row)
{
	return has_any_name(table_actor(table, row->other));
}

/* A thread that loses its own name keeps its tenant's, until there is no room for that either. */
static struct actor nameless(const struct actor *actor)
{
	if (actor->kind != ACTOR_OTHER && actor_is_of(actor, THREAD_KINDS) && actor->tenant.kind)
		return actor_rest_of_tenant(actor);
	return (struct actor){ actor->kind == ACTOR_FAIR_SERVER ? ACTOR_RT_BUDGET : ACTOR_OTHER };
}

/* The least of the rows that name another actor go first. */
static bool drop_others(struct thread_table *table, size_t excess)
{
	double *weights = must_calloc(table->nr_rows, sizeof(*weights));
	int *folded = must_calloc(table->nr_actors, sizeof(*folded));
	size_t named = 0;

	for_each_thread_row(row, table) {
		double weight = row->ns.max * (row_is_waiting(row) ? HARM_WEIGHT : 1);

		weights[row - table->rows] = names_another(table, row) ? weight : INFINITY;
		named += names_another(table, row);
	}
	/* A row that loses its name is saved only if it has another to join. */
	keep_greatest(weights, table->nr_rows, table->nr_rows - MIN(excess + named / 8, named));
	for (size_t i = 0; i < table->nr_rows; i++) {
		int *other = &table->rows[i].other;

		if (!isnan(weights[i]) || !names_another(table, &table->rows[i]))
			continue;
		if (!folded[*other]) {
			struct actor actor = nameless(&table->actors[*other]);

			folded[*other] = table_add_actor(table, &actor);
		}
		*other = folded[*other];
	}
	free(folded);
	free(weights);
	return named;
}

void table_drop_others(struct thread_table *table)
{
	int other = table_add_actor(table, &(struct actor){ ACTOR_OTHER });
	int budget = table_add_actor(table, &(struct actor){ ACTOR_RT_BUDGET });

	for (struct thread_row *row = table->rows; row < table->rows + table->nr_rows; row++)
		if (names_another(table, row))
			row->other = table->actors[row->other].kind == ACTOR_FAIR_SERVER ? budget :
											   other;
}

static struct sums *sum_by_actor(const struct thread_table *table)
{
	struct sums *sums = must_calloc(table->nr_actors, sizeof(*sums));

	for_each_thread_row(row, table)
		sums_add_row(&sums[row->who], row, table_actor(table, row->other));
	return sums;
}

static void allow_for(struct thread_table *table, const struct actor *thread, const struct span *ns)
{
	struct unnamed_time *most = &table->unnamed;
	const struct unnamed_time *own = &thread->unnamed;

	most->ran_ns = MAX(most->ran_ns, own->ran_ns + (uint64_t)ns[FIGURE_RAN].max);
	most->waited_ns = MAX(most->waited_ns, own->waited_ns + (uint64_t)ns[FIGURE_WAITED].max);
	most->exposed_ns = MAX(most->exposed_ns,
			       own->exposed_ns + (uint64_t)ns[FIGURE_EXPOSED].max);
	table->unnamed_born = MAX(table->unnamed_born, thread->born);
}

void table_bound_unnamed(struct thread_table *table, double ns, uint64_t born)
{
	struct sums others = {};

	for_each_thread_row(row, table)
		if (table->actors[row->who].kind == ACTOR_OTHER)
			sums_add_row(&others, row, table_actor(table, row->other));
	for_each_entry(figure, others.ns)
		figure->max = lesser(figure->max, ns);
	if (others.ns[FIGURE_RAN].max || others.ns[FIGURE_WAITED].max)
		allow_for(table, &(struct actor){ .born = born }, others.ns);
}

static size_t count_names(const struct thread_table *table)
{
	size_t count = 0;

	for (size_t i = 0; i < table->nr_actors; i++)
		count += has_any_name(&table->actors[i]);
	return count;
}

static void make_heavy(int *actor, void *weights)
{
	if (*actor != NO_ACTOR)
		((double *)weights)[*actor] = DBL_MAX;
}

/* Victims and culprits keep their names longest, however little they ran. */
static bool drop_names(struct thread_table *table, size_t most)
{
	size_t named = count_names(table);
	struct sums *sums;
	double *weights;

	if (named <= most)
		return false;
	sums = sum_by_actor(table);
	weights = must_calloc(table->nr_actors, sizeof(*weights));
	for_each_thread_row(row, table)
		if (row->other != NO_ACTOR)
			weights[row->other] += row->ns.max;
	for (size_t i = 0; i < table->nr_actors; i++)
		weights[i] += has_any_name(&table->actors[i]) ?
				      sums[i].ns[FIGURE_RAN].max +
					      HARM_WEIGHT * sums_lost_ns(&sums[i]) :
				      INFINITY;
	stalls_visit_actors(&table->stalls, make_heavy, weights);

	keep_greatest(weights, table->nr_actors, table->nr_actors - named + most);
	for (size_t i = 0; i < table->nr_actors; i++) {
		if (!isnan(weights[i]) || !has_any_name(&table->actors[i]))
			continue;
		if (table->actors[i].kind == ACTOR_THREAD)
			allow_for(table, &table->actors[i], sums[i].ns);
		table->actors[i] = nameless(&table->actors[i]);
	}
	free(weights);
	free(sums);
	return true;
}

static struct actor children_like(const struct actor *child)
{
	const struct spawner *spawner = &child->spawner;
	struct actor children = *child;

	children.kind = ACTOR_CHILDREN;
	children.thread = (struct thread){ spawner->pid, spawner->pid };
	children.born = spawner->born;
	children.parent = 0;
	children.exited = false;
	children.spawner = (struct spawner){};
	children.unnamed = (struct unnamed_time){};
	text_set(children.thread.comm, spawner->comm);
	text_set(children.process_comm, spawner->comm);
	text_set(children.name, child->thread.comm);
	return children;
}

/* A short-lived rival, or the children that an earlier call has put together. */
struct rival {
	int spawner;
	int actor;
};

static int by_spawner(const void *a, const void *b)
{
	return ORDER(((const struct rival *)a)->spawner, ((const struct rival *)b)->spawner);
}

static size_t list_short_lived(const struct thread_table *table, struct rival *rivals)
{
	bool *listed = must_calloc(table->nr_actors, sizeof(*listed));
	size_t count = 0;

	for_each_thread_row(row, table) {
		const struct actor *actor = table_actor(table, row->other);
		int spawner = actor->kind == ACTOR_CHILDREN ? actor->thread.pid :
							      actor->spawner.pid;

		if (row->state != THREAD_RUNNABLE || !spawner || listed[row->other])
			continue;
		listed[row->other] = true;
		rivals[count++] = (struct rival){ spawner, row->other };
	}
	free(listed);
	qsort(rivals, count, sizeof(*rivals), by_spawner);
	return count;
}

/* Rivals that come and go, such as a build's compilers, are named by what starts them. */
static bool name_by_spawner(struct thread_table *table)
{
	struct rival *rivals = must_calloc(table->nr_actors, sizeof(*rivals));
	int *children = must_calloc(table->nr_actors, sizeof(*children));
	size_t count = list_short_lived(table, rivals);
	bool any = false;

	for (size_t i = 0; i < count; i++) {
		struct actor actor = table->actors[rivals[i].actor];
		bool several = (i && !by_spawner(&rivals[i - 1], &rivals[i])) ||
			       (i + 1 < count && !by_spawner(&rivals[i], &rivals[i + 1]));

		if (!several || actor.kind == ACTOR_CHILDREN)
			continue;
		actor = children_like(&actor);
		children[rivals[i].actor] = table_add_actor(table, &actor);
		any = true;
	}
	for (struct thread_row *row = table->rows; any && row < table->rows + table->nr_rows; row++)
		if (row->state == THREAD_RUNNABLE && row->other != NO_ACTOR)
			row->other = children[row->other] ?: row->other;
	for_each_stall(stall, &table->stalls)
		for_each_stall_part(part, &stall->behind)
			if (part->actor != NO_ACTOR)
				part->actor = children[part->actor] ?: part->actor;
	free(children);
	free(rivals);
	return any;
}

static bool fold(struct thread_table *table, struct table_limits limits)
{
	size_t excess = table->nr_rows > limits.rows ? table->nr_rows - limits.rows : 0;

	if (drop_names(table, limits.names))
		return true;
	return excess && (drop_cpus(table, excess) || drop_others(table, excess) ||
			  drop_names(table, count_names(table) * 3 / 4));
}

void merge_and_cap(struct thread_table *table)
{
	table_merge(table);
	if (name_by_spawner(table))
		table_merge(table);
	while (fold(table, table->limits.rows ? table->limits : TABLE_LIMITS))
		table_merge(table);
}
