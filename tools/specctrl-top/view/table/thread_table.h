/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload's threads, its victims and its stalls, as tables in text. */
#ifndef VIEW_TABLE_THREAD_TABLE_H
#define VIEW_TABLE_THREAD_TABLE_H

#include <stdio.h>

#include "model/report.h"

/*
 * Copies up to @most threads in the order for people: the victims, the worst first, and then those
 * that ran longest. Returns how many.
 */
size_t threads_for_people(const struct workload_report *workload,
			  const struct thread_group **threads, size_t most);

/* The second prints the table after an empty line, unless it has no lines, and frees it. */
struct libscols_table *text_table_new(FILE *out);
void text_table_finish(struct libscols_table *table, FILE *out);

void threads_print_table(const struct report *report, FILE *out);

/* Prints the processes that lost most, each with who hurt it, for a report on all that runs. */
void victims_print_table(const struct report *report, FILE *out);

/* Prints the few longest of the stalls that reach --stall, if there are any. */
void stalls_print_table(const struct report *report, FILE *out);

#endif
