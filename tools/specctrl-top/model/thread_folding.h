/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps a table of threads within its limits. Where rows run out, they lose their CPU first, then
 * the other actor's name, and the thread's own last. Totals stay, and what was lost widens bounds.
 */
#ifndef MODEL_THREAD_FOLDING_H
#define MODEL_THREAD_FOLDING_H

#include "model/thread_table.h"

void merge_and_cap(struct thread_table *table);

/* Gives up the names of all but the threads themselves. */
void table_drop_others(struct thread_table *table);

/*
 * Says that the time of ACTOR_OTHER in an interval of @ns may be that of any one thread which is
 * not named, and was @born no later than that.
 */
void table_bound_unnamed(struct thread_table *table, double ns, uint64_t born);

#endif
