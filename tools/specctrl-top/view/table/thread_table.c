// SPDX-License-Identifier: GPL-2.0-only
#include "view/table/thread_table.h"

#include <libsmartcols.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "view/table/thread_cell.h"
#include "view/words/actor_text.h"
#include "view/words/stall_lanes.h"

#define MAX_LINES	 20
#define MAX_VICTIM_LINES 10
#define MAX_STALL_LINES	 5

/* A part of a stall is told if it took this much of it. */
#define TOLD_PART 0.05

size_t threads_for_people(const struct workload_report *workload,
			  const struct thread_group **threads, size_t most)
{
	size_t count = workload->nr_reported, size = sizeof(const struct thread_group *);
	const struct thread_group **all = must_calloc(count, size);

	for (size_t i = 0; i < count; i++)
		all[i] = &workload->threads.list[i];
	qsort(all, count, size, group_pointers_by_harm);
	count = MIN(count, most);
	memcpy(threads, all, count * size);
	free(all);
	return count;
}

struct libscols_table *text_table_new(FILE *out)
{
	struct libscols_table *table = must(scols_new_table());

	scols_table_set_stream(table, out);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	return table;
}

void text_table_finish(struct libscols_table *table, FILE *out)
{
	if (scols_table_get_nlines(table)) {
		fputc('\n', out);
		scols_print_table(table);
	}
	scols_unref_table(table);
}

/* One line for each group, in the columns that have been chosen for them. */
struct group_table {
	const struct report *report;
	const struct thread_group *groups[MAX_LINES];
	size_t nr_groups;
	const struct thread_column *columns[MAX_THREAD_COLUMNS];
	size_t nr_columns;
};

static bool is_empty(const struct group_table *table, const struct thread_column *column)
{
	for (size_t i = 0; i < table->nr_groups; i++)
		if (!thread_cell_is_empty(table->report, table->groups[i], column))
			return false;
	return true;
}

/* Adds the columns that have one of @flags, less those with one of @if_any that are empty. */
static void add_columns(struct group_table *table, struct libscols_table *text, unsigned int flags,
			unsigned int if_any)
{
	for_each_thread_column(column, flags) {
		if (!column->heading || (column->flags & if_any && is_empty(table, column)))
			continue;
		must(scols_table_new_column(text, column->heading, 0,
					    column->unit <= UNIT_SECONDS ? SCOLS_FL_RIGHT : 0));
		table->columns[table->nr_columns++] = column;
	}
}

/* The cells go into the last columns of the line. */
static struct libscols_line *add_line(const struct group_table *table, struct libscols_table *text,
				      const struct thread_group *group)
{
	struct libscols_line *line = must(scols_table_new_line(text, NULL));
	size_t first = scols_table_get_ncols(text) - table->nr_columns;

	for (size_t i = 0; i < table->nr_columns; i++)
		scols_line_set_data(line, first + i,
				    say_thread_cell(table->report, group, table->columns[i]));
	return line;
}

static void add_other_threads(const struct group_table *table, struct libscols_table *text)
{
	const struct workload_report *workload = table->report->workload;
	struct libscols_line *line = must(scols_table_new_line(text, NULL));
	struct span rest_ns = workload->other_ns;

	for (size_t i = 0; i < workload->nr_reported; i++)
		span_add(&rest_ns, workload->threads.list[i].sums.ns[FIGURE_RAN]);
	for (size_t i = 0; i < table->nr_groups; i++) {
		rest_ns.min -= table->groups[i]->sums.ns[FIGURE_RAN].min;
		rest_ns.max -= table->groups[i]->sums.ns[FIGURE_RAN].max;
	}
	for (size_t i = 0; i < table->nr_columns; i++) {
		if (table->columns[i] == thread_column_find("comm"))
			scols_line_set_data(line, i, "(other)");
		if (table->columns[i] == thread_column_find("ran"))
			scols_line_set_data(line, i, say_percent(table->report, rest_ns));
	}
}

void threads_print_table(const struct report *report, FILE *out)
{
	const struct workload_report *workload = report->workload;
	struct libscols_table *text = text_table_new(out);
	struct group_table table = { report };

	table.nr_groups = threads_for_people(workload, table.groups, MAX_LINES);
	add_columns(&table, text, COLUMN_OF_ANY, COLUMN_IF_ANY);
	for (size_t i = 0; i < table.nr_groups; i++)
		add_line(&table, text, table.groups[i]);
	if (workload->other_ns.max || workload->nr_reported > table.nr_groups)
		add_other_threads(&table, text);
	text_table_finish(text, out);
}

void victims_print_table(const struct report *report, FILE *out)
{
	const struct workload_report *workload = report->workload;
	struct libscols_table *text = text_table_new(out);
	struct group_table table = { report,
				     .nr_groups = MIN(workload->nr_victims, MAX_VICTIM_LINES) };

	for (size_t i = 0; i < table.nr_groups; i++)
		table.groups[i] = &workload->processes.list[i];
	must(scols_table_new_column(text, "Victim", 0, 0));
	add_columns(&table, text, COLUMN_OF_PROCESS | COLUMN_OF_TIME | COLUMN_OF_PARTS,
		    COLUMN_OF_ANY);
	for (size_t i = 0; i < table.nr_groups; i++)
		scols_line_set_data(add_line(&table, text, table.groups[i]), 0,
				    actor_process_name(table.groups[i]->actor));
	text_table_finish(text, out);
}

/* "logship (pid 901, SCHED_FIFO 60) 100 ms, then interrupt eth0 3.1 ms" */
static const char *say_stall_parts(const struct report *report, const struct stall *stall)
{
	const char *text = NULL;

	for_each_stall_part(part, &stall->behind) {
		const struct actor *actor = table_actor(&report->workload->time->times,
							part->actor);

		if ((double)part->ns >= TOLD_PART * (double)stall->ns)
			text = say_joined(text, ", then ",
					  say("%s %s", say_stall_culprit(report, actor),
					      say_length((double)part->ns)));
	}
	return text ?: "-";
}

void stalls_print_table(const struct report *report, FILE *out)
{
	static const char *const headings[] = { "Stalled at", "For", "CPU", "Thread", "Behind" };
	const struct stall *stalls[MAX_STALLS_REPORTED];
	int count = workload_stalls(report->workload, stalls);
	struct libscols_table *table = text_table_new(out);

	for (int i = 0; i < ARRAY_SIZE(headings); i++)
		must(scols_table_new_column(table, headings[i], 0,
					    i == 1 || i == 2 ? SCOLS_FL_RIGHT : 0));
	for (int i = 0;
	     i < MIN(count, MAX_STALL_LINES) && (double)stalls[i]->ns >= report->stall_ns; i++) {
		const struct stall *stall = stalls[i];
		struct libscols_line *line = must(scols_table_new_line(table, NULL));
		const char *const cells[] = {
			say_stall_time(stall),
			say_stall_length(stall),
			say("%d", stall->cpu),
			say_actor(&report->workload->time->times.actors[stall->who]),
			say_stall_parts(report, stall),
		};

		for (int j = 0; j < ARRAY_SIZE(cells); j++)
			scols_line_set_data(line, j, cells[j]);
	}
	text_table_finish(table, out);
}
