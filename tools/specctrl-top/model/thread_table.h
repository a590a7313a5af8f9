/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one table of threads' time, which samples and accounts both hold. Its rows add:
 *
 *	who | state | other | CPU  ->  ns (at least, at most), count, longest
 */
#ifndef MODEL_THREAD_TABLE_H
#define MODEL_THREAD_TABLE_H

#include "lib/cpuset.h"
#include "model/stall.h"

struct table_limits {
	size_t names, rows;
};

/* This leaves 4,000 threads a dozen rows each, and room for the names of their neighbours. */
#define TABLE_LIMITS ((struct table_limits){ 5000, 48000 })

struct thread_table {
	struct actor *actors;
	size_t nr_actors;
	struct thread_row *rows;
	size_t nr_rows;
	struct stalls stalls;
	struct cpuset allowed; /* the CPUs that ANY_CPU may stand for */

	/* A thread that is not among the actors may have had this much, unless it is younger. */
	struct unnamed_time unnamed;
	uint64_t unnamed_born;

	struct table_limits limits; /* zero for TABLE_LIMITS; a sum keeps those of its first part */
};

/* These two only append. The first returns the actor's index. */
int table_add_actor(struct thread_table *table, const struct actor *actor);
void table_add_row(struct thread_table *table, struct thread_row row);

/* Adds what came later, and leaves it to the caller to merge. */
void table_append(struct thread_table *table, const struct thread_table *later);

/* Leaves each actor once, under its latest name, and each row once, in the order of the key. */
void table_merge(struct thread_table *table);

void table_copy(struct thread_table *to, const struct thread_table *from);
void table_free(struct thread_table *table);

/* Whether the time of a row of ANY_CPU was on one of @cpus. */
enum answer table_any_cpu_is_in(const struct thread_table *table, const struct cpuset *cpus);

/* Takes NO_ACTOR too. */
const struct actor *table_actor(const struct thread_table *table, int index);

/* The table's own sighting of an actor from elsewhere, or NULL. */
const struct actor *table_find_actor(const struct thread_table *table, const struct actor *actor);

#define for_each_thread_row(row, table)                    \
	for (const struct thread_row *row = (table)->rows; \
	     (table)->nr_rows && row < (table)->rows + (table)->nr_rows; row++)

#endif
