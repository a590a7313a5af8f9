// SPDX-License-Identifier: GPL-2.0-only
/* --csv --per-thread: a row for each thread and interval. An empty cell is unknown. */
#include <stdlib.h>

#include "model/tenant_parts.h"
#include "view/data/csv.h"
#include "view/report/workload_text.h"
#include "view/table/thread_columns.h"
#include "view/words/actor_text.h"

#define MAX_NAMED_PARTS 5

static const char *say_number(const struct report *report, const struct thread_column *column,
			      struct span number)
{
	double one = thread_number(report, column, number);

	return isnan(one) ? "" : say("%.*f", column->unit == UNIT_COUNT ? 0 : 6, one);
}

/* "gzip (pid 901):0.040000|other:0.010000" */
static const char *say_shares(const struct report *report, const struct thread_column *column,
			      const struct actor_times *all)
{
	struct actor_times parts = parts_cut(all, MAX_NAMED_PARTS);
	const char *text = NULL;
	struct actor spare;

	for_each_part(part, &parts)
		text = say_joined(text, "|",
				  say("%s:%s", say_actor(part_actor(part, &spare)),
				      say_number(report, column, part->ns)));
	free(parts.list);
	return text ?: "";
}

static void print_cell(const struct report *report, const struct thread_group *thread,
		       const struct thread_column *column, FILE *out)
{
	struct thread_value value = thread_value(report, thread, column);

	if (!value.known)
		return;
	if (value.text)
		csv_print_text(value.text, out);
	else if (value.parts)
		csv_print_text(say_shares(report, column, value.parts), out);
	else if (column->unit != UNIT_CPUS)
		fputs(say_number(report, column, value.number), out);
	for (size_t i = 0; column->unit == UNIT_CPUS && i < thread->nr_cpus; i++)
		fprintf(out, "%s%d", i ? " " : "", thread->cpus[i]);
}

static void print_bounds(const struct report *report, const struct thread_group *thread,
			 const struct thread_column *column, FILE *out)
{
	struct thread_value value = thread_value(report, thread, column);

	fprintf(out, ",%s,%s",
		value.known ? say_number(report, column, span_exactly(value.number.min)) : "",
		value.known ? say_number(report, column, span_exactly(value.number.max)) : "");
}

static void print_header(FILE *out)
{
	fputs("time,seconds,neighbours", out);
	for_each_thread_column(column, COLUMN_OF_ANY) {
		fprintf(out, ",%s", column->id);
		if (column->flags & COLUMN_BOUNDED)
			fprintf(out, ",%s_min,%s_max", column->id, column->id);
	}
	fputc('\n', out);
}

void csv_print_threads(const struct report *report, bool first, FILE *out)
{
	const struct workload_report *workload = report->workload;

	if (first)
		print_header(out);
	for (size_t i = 0; workload && i < workload->nr_reported; i++) {
		fprintf(out, "%.3f,%.6f,%s", (double)report->account.wall_ns / NSEC_PER_SEC,
			account_seconds(&report->account), neighbours_name(workload->noisy));
		for_each_thread_column(column, COLUMN_OF_ANY) {
			fputc(',', out);
			print_cell(report, &workload->threads.list[i], column, out);
			if (column->flags & COLUMN_BOUNDED)
				print_bounds(report, &workload->threads.list[i], column, out);
		}
		fputc('\n', out);
		say_forget();
	}
}
