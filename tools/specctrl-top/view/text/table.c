// SPDX-License-Identifier: GPL-2.0-only
/* -b: a table an interval, siblings together, and the verdict under it. */
#include <libsmartcols.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/utf8.h"
#include "view/text/table.h"
#include "view/table/cell.h"
#include "view/report/headline_text.h"
#include "view/words/say_time.h"
#include "view/words/sleeps_text.h"
#include "view/report/report_text.h"
#include "view/report/workload_text.h"
#include "view/table/thread_table.h"

/* The columns that a table shows, from left to right. */
struct order {
	const struct column *columns[sizeof(column_mask) * CHAR_BIT];
	int count;
};

static void choose_columns(struct order *order, const struct layout *layout)
{
	const struct column *states = column_find("states");
	column_mask shown = layout->show;

	for (int i = 0; !layout->show && i < nr_columns; i++)
		shown |= columns[i].in_table ? column_bit(&columns[i]) : 0;
	shown &= ~layout->hide;

	/* The states have no fixed width, and so go last. */
	order->count = 0;
	for (int i = 0; i < nr_columns; i++)
		if (shown & column_bit(&columns[i]) && &columns[i] != states)
			order->columns[order->count++] = &columns[i];
	if (shown & column_bit(states))
		order->columns[order->count++] = states;
}

/* A heading as wide as any cell can be keeps the widths the same from one interval to the next. */
static void add_headings(struct libscols_table *table, const struct order *order)
{
	for (int i = 0; i < order->count; i++) {
		const struct column *column = order->columns[i];
		bool is_text = column->width < 0;
		char heading[32];

		snprintf(heading, sizeof(heading), "%*s",
			 is_text && i == order->count - 1 ? 0 : column->width, column->heading);
		must(scols_table_new_column(table, heading, 0, is_text ? 0 : SCOLS_FL_RIGHT));
	}
}

static void add_row(struct libscols_table *table, const struct report *report,
		    const struct order *order, int cpu)
{
	struct libscols_line *line = must(scols_table_new_line(table, NULL));
	char cell[CELL_SIZE];

	for (int i = 0; i < order->count; i++) {
		const struct column *column = order->columns[i];
		int width = abs(column->width);

		cell_within(column, report, cpu, width, cell);
		/* As top does. Only text can be that long, and the last column has all it needs. */
		if (column->width < 0 && i < order->count - 1 && utf8_width(cell) > width)
			memcpy(cell + utf8_fit(cell, width - 1), "+", sizeof("+"));
		scols_line_set_data(line, i, cell);
	}
}

static void print_cpus(const struct report *report, const struct order *order, FILE *out)
{
	struct libscols_table *table = must(scols_new_table());
	struct cpuset done = {};

	scols_table_set_stream(table, out);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	add_headings(table, order);
	for_each_cpu(cpu, &report->shown) {
		if (cpuset_has(&done, cpu))
			continue;
		add_row(table, report, order, cpu);
		for_each_sibling(sibling, report->machine, cpu) {
			add_row(table, report, order, sibling);
			cpuset_add(&done, sibling);
		}
	}
	scols_print_table(table);
	scols_unref_table(table);
}

static void print_findings(const struct report *report, FILE *out)
{
	const char *fix = headline_fix_line(report, NULL);

	for (size_t i = report->reason.id == REASON_FINDING; i < report->nr_findings; i++) {
		const struct finding *finding = report->findings[i];

		/* The workload's own line has told of the first of its findings. */
		if (!finding_is_of_neighbours(finding) ||
		    (i && finding_is_of_neighbours(report->findings[i - 1])))
			fprintf(out, "also: %s\n", finding_text(report, finding).text);
	}
	if (fix)
		fprintf(out, "fix: %s\n", fix);
}

/* The time is the interval's end. It comes last, so that a line still begins with its verdict. */
static void print_topic(const struct report *report, enum topic topic, FILE *out)
{
	struct topic_text text = topic_text(report, topic);
	uint64_t wall_ns = report->account.wall_ns;

	fprintf(out, "%s: %s [%s.%03d]\n", text.word, text.text, say_time("%F %T", wall_ns),
		(int)(wall_ns / NSEC_PER_MSEC % 1000));
}

void table_print(const struct report *report, const struct layout *layout, bool first, FILE *out)
{
	struct order order;

	choose_columns(&order, layout);
	if (first && !layout->quiet) {
		fprintf(out, "%s\n", explain_machine(report));
		for (struct note note = {}; next_note(report, &note);)
			fprintf(out, "note: %s\n", note.text);
	}
	if (order.count && !layout->summary_only) {
		if (!first || !layout->quiet)
			fputc('\n', out);
		print_cpus(report, &order, out);
	}

	if (report->workload && !layout->summary_only) {
		threads_print_table(report, out);
		stalls_print_table(report, out);
	}
	if (report->sleeps && report->sleeps->nr_cpus && !layout->summary_only) {
		sleeps_print(report, out, 0);
		fputc('\n', out);
	}

	print_topic(report, report->headline.topic, out);
	if (other_topic_matters(report))
		print_topic(report, other_topic(report->headline.topic), out);
	if (!layout->summary_only && !layout->quiet)
		print_findings(report, out);
	say_forget();
}
