// SPDX-License-Identifier: GPL-2.0-only
/* -b: a table an interval, siblings together, and the verdict under it. */
#include <libsmartcols.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "view/batch.h"
#include "view/cell.h"
#include "view/explain.h"

static column_mask choose_columns(const struct layout *layout)
{
	column_mask usual = 0;

	for (const struct column *column = columns; column < columns + nr_columns; column++)
		usual |= column->in_table ? column_bit(column) : 0;
	return (layout->show ?: usual) & ~layout->hide;
}

static bool is_last(const struct column *column, column_mask shown)
{
	return shown >> (column - columns) == 1;
}

/* A heading as wide as any cell can be keeps the widths the same from one interval to the next. */
static void add_headings(struct libscols_table *table, column_mask shown)
{
	for (const struct column *column = columns; column < columns + nr_columns; column++) {
		bool is_text = column->width < 0;
		char heading[32];

		if (!(shown & column_bit(column)))
			continue;
		snprintf(heading, sizeof(heading), "%*s",
			 is_text && is_last(column, shown) ? 0 : column->width, column->heading);
		must(scols_table_new_column(table, heading, 0, is_text ? 0 : SCOLS_FL_RIGHT));
	}
}

static void add_row(struct libscols_table *table, const struct report *report, column_mask shown,
		    int cpu)
{
	struct libscols_line *line = must(scols_table_new_line(table, NULL));
	char cell[CELL_SIZE];
	size_t position = 0;

	for (const struct column *column = columns; column < columns + nr_columns; column++) {
		int width = abs(column->width);

		if (!(shown & column_bit(column)))
			continue;
		cell_within(column, report, cpu, width, cell);
		/* As top does. Only text can be that long, and the last column has all it needs. */
		if (column->width < 0 && !is_last(column, shown) && (int)strlen(cell) > width)
			memcpy(cell + width - 1, "+", sizeof("+"));
		scols_line_set_data(line, position++, cell);
	}
}

static void print_cpus(const struct report *report, column_mask shown, FILE *out)
{
	struct libscols_table *table = must(scols_new_table());
	struct cpuset done = {};

	scols_table_set_stream(table, out);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	add_headings(table, shown);
	for_each_cpu(cpu, &report->shown) {
		if (cpuset_has(&done, cpu))
			continue;
		add_row(table, report, shown, cpu);
		for_each_sibling(sibling, &report->account.machine, cpu) {
			add_row(table, report, shown, sibling);
			cpuset_add(&done, sibling);
		}
	}
	scols_print_table(table);
	scols_unref_table(table);
}

void table_print(const struct report *report, const struct layout *layout, bool first, FILE *out)
{
	column_mask shown = choose_columns(layout);
	char text[1024];

	if (first && !layout->quiet) {
		explain_machine(report, text, sizeof(text));
		fprintf(out, "%s\n", text);
		for (size_t i = 0; i < report->notes.count; i++)
			fprintf(out, "note: %s\n", report->notes.items[i].text);
	}
	if (shown && !layout->summary_only) {
		if (!first || !layout->quiet)
			fputc('\n', out);
		print_cpus(report, shown, out);
	}

	fprintf(out, "%s: %s\n", verdict_name(report->verdict), report->summary);
	if (layout->summary_only || layout->quiet)
		return;
	for (size_t i = 0; i < report->nr_findings; i++)
		if (report->findings[i]->text != report->summary)
			fprintf(out, "also: %s\n", report->findings[i]->text);
	if (explain_first_fix(report, text, sizeof(text)))
		fprintf(out, "fix: %s\n", text);
}
