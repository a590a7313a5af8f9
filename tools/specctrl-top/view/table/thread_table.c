// SPDX-License-Identifier: GPL-2.0-only
#include "view/table/thread_table.h"

#include <libsmartcols.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "view/table/thread_cell.h"
#include "view/words/actor_text.h"
#include "view/words/stall_lanes.h"

#define MAX_LINES	20
#define MAX_STALL_LINES 5

/* A part of a stall is told if it took this much of it. */
#define NOTABLE_PART 0.05

static int worst_first(const void *first, const void *second)
{
	const struct thread_group *const *a = first, *const *b = second;

	return group_compare_harm(*a, *b) ?: ORDER(*a, *b);
}

size_t threads_for_people(const struct workload_report *workload,
			  const struct thread_group **threads, size_t most)
{
	size_t count = workload->nr_reported, size = sizeof(const struct thread_group *);
	const struct thread_group **all = must_calloc(count, size);

	for (size_t i = 0; i < count; i++)
		all[i] = &workload->threads.list[i];
	qsort(all, count, size, worst_first);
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

static bool is_wanted(const struct report *report, const struct thread_column *column,
		      const struct thread_group **threads, size_t count)
{
	if (!column->heading || !(column->flags & COLUMN_IF_ANY))
		return column->heading;
	for (size_t i = 0; i < count; i++)
		if (!thread_cell_is_empty(report, threads[i], column))
			return true;
	return false;
}

void threads_print_table(const struct report *report, FILE *out)
{
	const struct workload_report *workload = report->workload;
	const struct thread_column *shown[MAX_THREAD_COLUMNS];
	const struct thread_group *threads[MAX_LINES];
	size_t count = threads_for_people(workload, threads, MAX_LINES), nr_shown = 0;
	struct span rest_ns = workload->other_ns;
	struct libscols_table *table = text_table_new(out);
	struct libscols_line *line;

	for_each_thread_column(column, COLUMN_OF_ANY) {
		if (!is_wanted(report, column, threads, count))
			continue;
		must(scols_table_new_column(table, column->heading, 0,
					    column->unit <= UNIT_SECONDS ? SCOLS_FL_RIGHT : 0));
		shown[nr_shown++] = column;
	}
	for (size_t i = 0; i < workload->nr_reported; i++)
		span_add(&rest_ns, workload->threads.list[i].sums.ns[FIGURE_RAN]);
	for (size_t i = 0; i < count; i++) {
		line = must(scols_table_new_line(table, NULL));
		for (size_t j = 0; j < nr_shown; j++)
			scols_line_set_data(line, j, say_thread_cell(report, threads[i], shown[j]));
		rest_ns.min -= threads[i]->sums.ns[FIGURE_RAN].min;
		rest_ns.max -= threads[i]->sums.ns[FIGURE_RAN].max;
	}
	if (workload->other_ns.max || workload->nr_reported > count) {
		line = must(scols_table_new_line(table, NULL));
		for (size_t j = 0; j < nr_shown; j++) {
			if (shown[j] == thread_column_find("comm"))
				scols_line_set_data(line, j, "(other)");
			if (shown[j] == thread_column_find("ran"))
				scols_line_set_data(line, j, say_percent(report, rest_ns));
		}
	}
	text_table_finish(table, out);
}

/* "logship (pid 901, SCHED_FIFO 60) 100 ms, then interrupt eth0 3.1 ms" */
static const char *say_stall_parts(const struct report *report, const struct stall *stall)
{
	const char *text = NULL;

	for_each_stall_part(part, &stall->behind) {
		const struct actor *actor = table_actor(&report->workload->time->times,
							part->actor);

		if ((double)part->ns >= NOTABLE_PART * (double)stall->ns)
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
