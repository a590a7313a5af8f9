// SPDX-License-Identifier: GPL-2.0-only
#include "model/thread_table.h"

#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"

int times_add_actor(struct thread_table *times, const struct actor *actor)
{
	times->actors = must_grow(times->actors, times->nr_actors, sizeof(*actor));
	times->actors[times->nr_actors] = *actor;
	return (int)times->nr_actors++;
}

void times_add_row(struct thread_table *times, struct thread_row row)
{
	times->rows = must_grow(times->rows, times->nr_rows, sizeof(row));
	times->rows[times->nr_rows++] = row;
}

/* A thread stays itself when its name or cgroup changes, unless that is all we know it by. */
static int compare_actors(const struct actor *a, const struct actor *b)
{
	return ORDER(a->kind, b->kind)			   ?:
		       ORDER(a->thread.pid, b->thread.pid) ?:
		       ORDER(a->thread.tid, b->thread.tid) ?:
		       ORDER(a->born, b->born)		   ?:
		       ORDER(a->state, b->state)	   ?:
		       ORDER(a->irq, b->irq)		   ?:
		       ORDER(a->ibrs, b->ibrs)		   ?:
		       strcmp(a->name, b->name)		   ?:
		       (a->thread.tid ? 0 : strcmp(a->thread.comm, b->thread.comm));
}

static int by_actor_then_age(const void *a, const void *b, void *actors)
{
	int first = *(const int *)a, second = *(const int *)b;

	return compare_actors((struct actor *)actors + first, (struct actor *)actors + second) ?:
		       first - second;
}

/* Only /proc tells of speculation controls, and a cgroup that has been removed has no path. */
static void update_actor(struct actor *actor, const struct actor *later)
{
	actor->thread.ssbd = later->thread.ssbd ?: actor->thread.ssbd;
	actor->thread.stibp = later->thread.stibp ?: actor->thread.stibp;
	actor->parent = later->parent;
	memcpy(actor->thread.comm, later->thread.comm, sizeof(actor->thread.comm));
	memcpy(actor->process_comm, later->process_comm, sizeof(actor->process_comm));
	if (*later->cgroup)
		memcpy(actor->cgroup, later->cgroup, sizeof(actor->cgroup));
}

static void merge_actors(struct thread_table *times)
{
	int *order = must_calloc(times->nr_actors, sizeof(*order));
	int *moved_to = must_calloc(times->nr_actors, sizeof(*moved_to));
	struct thread_table merged = {};
	struct actor *last = NULL;

	for (size_t i = 0; i < times->nr_actors; i++)
		order[i] = (int)i;
	qsort_r(order, times->nr_actors, sizeof(*order), by_actor_then_age, times->actors);

	for (size_t i = 0; i < times->nr_actors; i++) {
		const struct actor *actor = &times->actors[order[i]];

		if (!last || compare_actors(last, actor)) {
			times_add_actor(&merged, actor);
			last = &merged.actors[merged.nr_actors - 1];
		}
		update_actor(last, actor);
		moved_to[order[i]] = (int)merged.nr_actors - 1;
	}
	for (size_t i = 0; i < times->nr_rows; i++) {
		struct thread_row *row = &times->rows[i];

		row->thread = moved_to[row->thread];
		if (row->actor != NO_ACTOR)
			row->actor = moved_to[row->actor];
	}
	free(times->actors);
	times->actors = merged.actors;
	times->nr_actors = merged.nr_actors;
	free(moved_to);
	free(order);
}

static int compare_rows(const void *first, const void *second)
{
	const struct thread_row *a = first, *b = second;

	return ORDER(a->thread, b->thread)	   ?:
		       ORDER(a->figure, b->figure) ?:
		       ORDER(a->actor, b->actor)   ?:
						     ORDER(a->cpu, b->cpu);
}

static void merge_rows(struct thread_table *times)
{
	struct thread_row *last = times->rows;

	if (!times->nr_rows)
		return;
	qsort(times->rows, times->nr_rows, sizeof(*last), compare_rows);
	for (size_t i = 1; i < times->nr_rows; i++) {
		const struct thread_row *row = &times->rows[i];

		if (compare_rows(last, row))
			*++last = *row;
		else if (row->figure == FIGURE_LONGEST_WAIT)
			last->ns = span_exactly(fmax(last->ns.max, row->ns.max));
		else
			span_add(&last->ns, row->ns);
	}
	times->nr_rows = last + 1 - times->rows;
}

static int greatest_first(const void *a, const void *b)
{
	return ORDER(*(const double *)b, *(const double *)a);
}

/* Which of @count weights are the @most greatest. It overwrites the rest with NAN. */
static void keep_greatest(double *weights, size_t count, size_t most)
{
	double *sorted = memcpy(must_calloc(count, sizeof(*sorted)), weights,
				count * sizeof(*sorted));
	size_t ties = 0;

	qsort(sorted, count, sizeof(*sorted), greatest_first);
	for (size_t i = 0; i < most; i++)
		ties += sorted[i] == sorted[most - 1];
	for (size_t i = 0; i < count; i++) {
		if (weights[i] == sorted[most - 1] && ties)
			ties--;
		else if (weights[i] <= sorted[most - 1])
			weights[i] = NAN;
	}
	free(sorted);
}

/* An actor weighs as much as the time in which it ran, waited, or was a neighbour. */
static bool fold_actors(struct thread_table *times)
{
	size_t most = times->nr_rows > MAX_ROWS ? times->nr_actors * 3 / 4 : MAX_ACTORS;
	bool folded = false;
	double *weights;

	if (times->nr_actors <= most || most < 2)
		return false;
	weights = must_calloc(times->nr_actors, sizeof(*weights));
	for_each_thread_row(row, times) {
		if (row->figure <= FIGURE_WAITED)
			weights[row->thread] += row->ns.max;
		if (row->actor != NO_ACTOR)
			weights[row->actor] += row->ns.max;
	}
	for (size_t i = 0; i < times->nr_actors; i++)
		if (!actor_has_name(&times->actors[i]))
			weights[i] = INFINITY;

	keep_greatest(weights, times->nr_actors, MIN(most, MAX_ACTORS) - 1);
	for (size_t i = 0; i < times->nr_actors; i++) {
		if (!isnan(weights[i]) || !actor_has_name(&times->actors[i]))
			continue;
		times->actors[i] = (struct actor){ ACTOR_OTHER };
		folded = true;
	}
	free(weights);
	return folded;
}

static bool fold_neighbours(struct thread_table *times)
{
	double *weights = must_calloc(times->nr_rows, sizeof(*weights));
	size_t count = 0;
	int other;

	for (size_t i = 0; i < times->nr_rows; i++) {
		const struct thread_row *row = &times->rows[i];
		bool named = row->actor != NO_ACTOR && actor_has_name(&times->actors[row->actor]);

		weights[i] = named ? row->ns.max : INFINITY;
		count += named;
	}
	if (count > MAX_NEIGHBOUR_ROWS) {
		other = times_add_actor(times, &(struct actor){ ACTOR_OTHER });
		keep_greatest(weights, times->nr_rows, times->nr_rows - count + MAX_NEIGHBOUR_ROWS);
		for (size_t i = 0; i < times->nr_rows; i++)
			if (isnan(weights[i]))
				times->rows[i].actor = other;
	}
	free(weights);
	return count > MAX_NEIGHBOUR_ROWS;
}

void merge_and_cap(struct thread_table *times)
{
	if (!times->nr_actors)
		return;
	do {
		merge_actors(times);
		merge_rows(times);
	} while (fold_neighbours(times) || fold_actors(times));
}

static void append(struct thread_table *to, const struct thread_table *from)
{
	int first = (int)to->nr_actors;

	for (size_t i = 0; i < from->nr_actors; i++)
		times_add_actor(to, &from->actors[i]);
	for_each_thread_row(row, from) {
		struct thread_row moved = *row;

		moved.thread += first;
		if (moved.actor != NO_ACTOR)
			moved.actor += first;
		times_add_row(to, moved);
	}
}

void times_add(struct thread_table *sum, const struct thread_table *later)
{
	append(sum, later);
	merge_and_cap(sum);
}

void times_copy(struct thread_table *to, const struct thread_table *from)
{
	*to = (struct thread_table){};
	append(to, from);
}

void times_free(struct thread_table *times)
{
	free(times->actors);
	free(times->rows);
	*times = (struct thread_table){};
}
