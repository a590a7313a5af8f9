// SPDX-License-Identifier: GPL-2.0-only
#include "view/table/victim_table.h"

#include <libsmartcols.h>

#include "lib/fail.h"
#include "view/table/thread_cell.h"
#include "view/table/thread_table.h"
#include "view/words/say.h"

#define MAX_LINES 10

static bool is_wanted(const struct report *report, const struct thread_column *column)
{
	for (size_t i = 0; column->heading && i < MIN(report->workload->nr_victims, MAX_LINES); i++)
		if (!thread_cell_is_empty(report, &report->workload->processes.list[i], column))
			return true;
	return false;
}

void victims_print_table(const struct report *report, FILE *out)
{
	const struct workload_report *workload = report->workload;
	const struct thread_column *shown[MAX_THREAD_COLUMNS];
	struct libscols_table *table = text_table_new(out);
	size_t nr_shown = 0;

	must(scols_table_new_column(table, "Victim", 0, 0));
	for_each_thread_column(column, COLUMN_OF_PROCESS | COLUMN_OF_TIME | COLUMN_OF_PARTS) {
		if (!is_wanted(report, column))
			continue;
		must(scols_table_new_column(table, column->heading, 0,
					    column->unit <= UNIT_SECONDS ? SCOLS_FL_RIGHT : 0));
		shown[nr_shown++] = column;
	}
	for (size_t i = 0; i < MIN(workload->nr_victims, MAX_LINES); i++) {
		const struct thread_group *process = &workload->processes.list[i];
		struct libscols_line *line = must(scols_table_new_line(table, NULL));

		scols_line_set_data(line, 0, actor_process_name(process->actor));
		for (size_t j = 0; j < nr_shown; j++)
			scols_line_set_data(line, j + 1,
					    say_thread_cell(report, process, shown[j]));
	}
	text_table_finish(table, out);
}
