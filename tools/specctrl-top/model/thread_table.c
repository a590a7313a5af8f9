// SPDX-License-Identifier: GPL-2.0-only
#include "model/thread_table.h"

#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"

/* Up to so many rows are sorted by insertion. */
#define FEW_ROWS 32

int table_add_actor(struct thread_table *table, const struct actor *actor)
{
	table->actors = must_grow(table->actors, table->nr_actors, sizeof(*actor));
	table->actors[table->nr_actors] = *actor;
	return (int)table->nr_actors++;
}

void table_add_row(struct thread_table *table, struct thread_row row)
{
	table->rows = must_grow(table->rows, table->nr_rows, sizeof(row));
	table->rows[table->nr_rows++] = row;
}

const struct actor *table_actor(const struct thread_table *table, int index)
{
	static const struct actor unknown = { ACTOR_UNKNOWN };

	return index == NO_ACTOR ? &unknown : &table->actors[index];
}

const struct actor *table_find_actor(const struct thread_table *table, const struct actor *actor)
{
	for (size_t i = 0; i < table->nr_actors; i++)
		if (!actor_compare(&table->actors[i], actor))
			return &table->actors[i];
	return NULL;
}

enum answer table_any_cpu_is_in(const struct thread_table *table, const struct cpuset *cpus)
{
	if (!cpuset_meets(&table->allowed, cpus))
		return NO;
	return cpuset_covers(cpus, &table->allowed) ? YES : UNKNOWN;
}

static void visit_actors(struct thread_table *table, void (*visit)(int *actor, void *arg),
			 void *arg)
{
	for (size_t i = 0; i < table->nr_rows; i++) {
		visit(&table->rows[i].who, arg);
		visit(&table->rows[i].other, arg);
	}
	stalls_visit_actors(&table->stalls, visit, arg);
}

static void mark_used(int *actor, void *used)
{
	if (*actor != NO_ACTOR)
		((bool *)used)[*actor] = true;
}

static void renumber(int *actor, void *numbers)
{
	if (*actor != NO_ACTOR)
		*actor = ((int *)numbers)[*actor];
}

static void shift(int *actor, void *by)
{
	if (*actor != NO_ACTOR)
		*actor += *(int *)by;
}

static int by_actor_then_age(const void *a, const void *b, void *actors)
{
	int first = *(const int *)a, second = *(const int *)b;

	return actor_compare((struct actor *)actors + first, (struct actor *)actors + second) ?:
		       first - second;
}

static void unnamed_add(struct unnamed_time *sum, const struct unnamed_time *more)
{
	sum->ran_ns += more->ran_ns;
	sum->waited_ns += more->waited_ns;
	sum->exposed_ns += more->exposed_ns;
}

/* An actor that nothing refers to is dropped, though it may still update an earlier sighting. */
static void merge_actors(struct thread_table *table)
{
	int *order = must_calloc(table->nr_actors, sizeof(*order));
	int *numbers = must_calloc(table->nr_actors, sizeof(*numbers));
	bool *used = must_calloc(table->nr_actors, sizeof(*used));
	struct thread_table merged = {};

	visit_actors(table, mark_used, used);
	for (size_t i = 0; i < table->nr_actors; i++)
		order[i] = (int)i;
	qsort_r(order, table->nr_actors, sizeof(*order), by_actor_then_age, table->actors);

	for (size_t first = 0, end; first < table->nr_actors; first = end) {
		struct actor *actor = &table->actors[order[first]];
		bool is_used = used[order[first]];
		int number = NO_ACTOR;

		for (end = first + 1; end < table->nr_actors; end++) {
			const struct actor *later = &table->actors[order[end]];

			if (actor_compare(actor, later))
				break;
			actor_update(actor, later);
			unnamed_add(&actor->unnamed, &later->unnamed);
			is_used |= used[order[end]];
		}
		if (is_used && actor->kind != ACTOR_UNKNOWN)
			number = table_add_actor(&merged, actor);
		for (size_t i = first; i < end; i++)
			numbers[order[i]] = number;
	}
	visit_actors(table, renumber, numbers);
	free(table->actors);
	table->actors = merged.actors;
	table->nr_actors = merged.nr_actors;
	free(used);
	free(numbers);
	free(order);
}

static int compare_rows(const void *first, const void *second)
{
	const struct thread_row *a = first, *b = second;
	int order = ORDER(a->who, b->who) ?: ORDER(a->state, b->state);

	order = order ?: ORDER(a->other, b->other);
	order = order ?: ORDER(a->detail, b->detail);
	return order ?: ORDER(a->cpu, b->cpu);
}

/* A thread's rows are few, and mostly in order already. */
static void sort_rows_of_one(struct thread_row *rows, size_t count)
{
	if (count > FEW_ROWS) {
		qsort(rows, count, sizeof(*rows), compare_rows);
		return;
	}
	for (size_t i = 1; i < count; i++) {
		struct thread_row row = rows[i];
		size_t place = i;

		for (; place && compare_rows(&rows[place - 1], &row) > 0; place--)
			rows[place] = rows[place - 1];
		rows[place] = row;
	}
}

/* A long run merges thousands of tables, so the rows are first dealt out by their thread. */
static void sort_rows(struct thread_table *table)
{
	struct thread_row *dealt = must_dup(table->rows, table->nr_rows, sizeof(*dealt));
	size_t *ends = must_calloc(table->nr_actors + 1, sizeof(*ends));

	for (size_t i = 0; i < table->nr_rows; i++)
		ends[dealt[i].who + 1]++;
	for (size_t who = 1; who < table->nr_actors; who++)
		ends[who] += ends[who - 1];
	for (size_t i = 0; i < table->nr_rows; i++)
		table->rows[ends[dealt[i].who]++] = dealt[i];
	for (size_t who = 0, first = 0; who < table->nr_actors; first = ends[who++])
		sort_rows_of_one(table->rows + first, ends[who] - first);
	free(ends);
	free(dealt);
}

static void merge_rows(struct thread_table *table)
{
	struct thread_row *last = table->rows;

	if (!table->nr_rows)
		return;
	sort_rows(table);
	for (size_t i = 1; i < table->nr_rows; i++) {
		const struct thread_row *row = &table->rows[i];

		if (compare_rows(last, row)) {
			*++last = *row;
			continue;
		}
		span_add(&last->ns, row->ns);
		last->count = MIN((uint64_t)last->count + row->count, UINT32_MAX);
		last->longest_ns = greater(last->longest_ns, row->longest_ns);
	}
	table->nr_rows = last + 1 - table->rows;
}

void table_merge(struct thread_table *table)
{
	if (!table->nr_actors)
		return;
	merge_actors(table);
	merge_rows(table);
	stalls_merge(&table->stalls);
}

static int compare_actors(const void *a, const void *b)
{
	return actor_compare(a, b);
}

/* A thread that a table does not name may be among that table's others. */
static void allow_for_absence(struct actor *actor, const struct thread_table *table)
{
	if (actor->kind != ACTOR_THREAD || actor->born > table->unnamed_born ||
	    (!table->unnamed.ran_ns && !table->unnamed.waited_ns))
		return;
	if (!table->nr_actors ||
	    !bsearch(actor, table->actors, table->nr_actors, sizeof(*actor), compare_actors))
		unnamed_add(&actor->unnamed, &table->unnamed);
}

void table_append(struct thread_table *table, const struct thread_table *later)
{
	struct thread_table earlier = *table, added;
	int first = (int)table->nr_actors;

	for (size_t i = 0; i < table->nr_actors; i++)
		allow_for_absence(&table->actors[i], later);
	for (size_t i = 0; i < later->nr_actors; i++) {
		int index = table_add_actor(table, &later->actors[i]);

		earlier.actors = table->actors;
		allow_for_absence(&table->actors[index], &earlier);
	}
	for_each_thread_row(row, later)
		table_add_row(table, *row);
	for_each_stall(stall, &table->stalls)
		stall->goes_on = false;
	for_each_stall(stall, &later->stalls)
		stalls_add(&table->stalls, stall);

	added = (struct thread_table){ .nr_rows = later->nr_rows,
				       .stalls.count = later->stalls.count };
	if (later->nr_rows)
		added.rows = table->rows + earlier.nr_rows;
	if (later->stalls.count)
		added.stalls.list = table->stalls.list + earlier.stalls.count;
	visit_actors(&added, shift, &first);

	cpuset_or(&table->allowed, &later->allowed);
	unnamed_add(&table->unnamed, &later->unnamed);
	table->unnamed_born = MAX(table->unnamed_born, later->unnamed_born);
}

void table_copy(struct thread_table *to, const struct thread_table *from)
{
	*to = (struct thread_table){ .limits = from->limits };
	table_append(to, from);
}

void table_free(struct thread_table *table)
{
	free(table->actors);
	free(table->rows);
	free(table->stalls.list);
	*table = (struct thread_table){};
}
