// SPDX-License-Identifier: GPL-2.0-only
/* -b: a table an interval, siblings together, and the verdict under it. */
#include <libsmartcols.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "view/batch.h"
#include "view/explain.h"

static bool is_shown(const struct column *column, const struct layout *layout)
{
	if (layout->hide & column_bit(column))
		return false;
	return layout->show ? layout->show & column_bit(column) : column->in_table;
}

/* A heading as wide as any cell can be keeps the widths the same from one interval to the next. */
static void add_headings(struct libscols_table *table, const struct layout *layout)
{
	for (const struct column *column = columns; column < columns + nr_columns; column++) {
		char heading[32];

		if (!is_shown(column, layout))
			continue;
		snprintf(heading, sizeof(heading), "%*s", column->width, column->heading);
		must(scols_table_new_column(table, heading, 0,
					    column->width > 0 ? SCOLS_FL_RIGHT : 0));
	}
}

static void add_row(struct libscols_table *table, const struct report *report,
		    const struct layout *layout, int cpu)
{
	struct libscols_line *line = must(scols_table_new_line(table, NULL));
	char cell[CELL_SIZE];
	size_t position = 0;

	for (const struct column *column = columns; column < columns + nr_columns; column++) {
		if (!is_shown(column, layout))
			continue;
		column_format(column, report, cpu, cell);
		scols_line_set_data(line, position++, cell);
	}
}

static void print_cpus(const struct report *report, const struct layout *layout, FILE *out)
{
	struct libscols_table *table = must(scols_new_table());
	struct cpuset done = {};

	scols_table_set_stream(table, out);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	add_headings(table, layout);
	for_each_cpu(cpu, &report->shown) {
		if (cpuset_has(&done, cpu))
			continue;
		add_row(table, report, layout, cpu);
		for_each_sibling(sibling, &report->interval.machine, cpu) {
			add_row(table, report, layout, sibling);
			cpuset_add(&done, sibling);
		}
	}
	scols_print_table(table);
	scols_unref_table(table);
}

void table_print(const struct report *report, const struct layout *layout, bool first, FILE *out)
{
	char text[1024];

	if (first && !layout->quiet) {
		explain_machine(report, text, sizeof(text));
		fprintf(out, "%s\n", text);
		for (size_t i = 0; i < report->notes.count; i++)
			fprintf(out, "note: %s\n", report->notes.items[i].text);
	}
	if (!layout->summary_only) {
		if (!first || !layout->quiet)
			fputc('\n', out);
		print_cpus(report, layout, out);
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
