// SPDX-License-Identifier: GPL-2.0-only
#include "view/diff.h"

#include <libsmartcols.h>

#include "lib/fail.h"
#include "lib/json.h"
#include "lib/text.h"
#include "view/batch.h"
#include "view/cell.h"

/* The columns of a report that are shown for both runs. */
static const char *const compared[] = { "busy", "exposed", "thread" };

static void print_changes(const struct diff *diff, FILE *out)
{
	if (!diff->nr_changes)
		fputs("No setting changed.\n", out);
	for (size_t i = 0; i < diff->nr_changes; i++) {
		const struct change *change = &diff->changes[i];

		fprintf(out, "%-16s %s -> %s\n", change->id, change->before ?: "?",
			change->after ?: "?");
	}
	fputc('\n', out);
}

static void format_cell(const struct column *column, const struct report *report, int cpu,
			char cell[CELL_SIZE])
{
	if (cpuset_has(&report->shown, cpu))
		cell_of(column, report, cpu, cell);
	else
		text_copy(cell, CELL_SIZE, "-");
}

static void add_row(struct libscols_table *table, const struct diff *diff, int cpu)
{
	const struct report *either = cpuset_has(&diff->before->shown, cpu) ? diff->before :
									      diff->after;
	struct libscols_line *line = must(scols_table_new_line(table, NULL));
	char before[CELL_SIZE], after[CELL_SIZE], both[2 * CELL_SIZE + 4];
	size_t position = 0;

	cell_of(column_find("cpu"), either, cpu, before);
	scols_line_set_data(line, position++, before);
	cell_of(column_find("siblings"), either, cpu, before);
	scols_line_set_data(line, position++, before);

	for_each_entry(id, compared) {
		const struct column *column = column_find(*id);

		format_cell(column, diff->before, cpu, before);
		format_cell(column, diff->after, cpu, after);
		if (column->width > 0)
			snprintf(both, sizeof(both), "%s -> %5s", before, after);
		else if (text_is(before, after))
			text_set(both, before);
		else
			snprintf(both, sizeof(both), "%s -> %s", before, after);
		scols_line_set_data(line, position++, both);
	}
	scols_line_set_data(line, position,
			    diff->reasons[cpu] && diff->reasons[cpu]->outcome ?
				    diff->reasons[cpu]->id :
				    "-");
}

static void add_heading(struct libscols_table *table, const char *id)
{
	const struct column *column = column_find(id);

	must(scols_table_new_column(table, column->heading, 0,
				    column->width > 0 ? SCOLS_FL_RIGHT : 0));
}

static void print_cpus(const struct diff *diff, FILE *out)
{
	struct libscols_table *table = must(scols_new_table());
	struct cpuset left = diff->shown;

	scols_table_set_stream(table, out);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	add_heading(table, "cpu");
	add_heading(table, "siblings");
	for_each_entry(id, compared)
		add_heading(table, *id);
	must(scols_table_new_column(table, "Outcome", 0, 0));

	for_each_cpu(first, &left) {
		struct cpuset core = {};

		cpuset_add(&core, first);
		machine_add_siblings(&diff->before->account.machine, &core);
		cpuset_and(&core, &left);
		for_each_cpu(cpu, &core)
			add_row(table, diff, cpu);
		cpuset_remove(&left, &core);
	}
	scols_print_table(table);
	scols_unref_table(table);
}

static void print_run(const char *label, const struct report *report, FILE *out)
{
	fprintf(out, "%s (%.1f s): %s: %s\n", label, report->account.seconds,
		verdict_name(report->verdict), report->summary);
}

void diff_print(const struct diff *diff, FILE *out)
{
	print_changes(diff, out);
	print_cpus(diff, out);
	fputc('\n', out);
	print_run("before", diff->before, out);
	print_run("after", diff->after, out);
	fprintf(out, "\n%s: %s\n", outcome_name(diff->outcome), diff->summary);
}

void diff_print_json(const struct diff *diff, FILE *out)
{
	struct json_object *top = must(json_object_new_object()), *array;

	json_put(top, "format", json_count(JSON_FORMAT));
	json_put(top, "outcome", json_text(outcome_name(diff->outcome)));
	json_put(top, "summary", json_text(diff->summary));

	array = json_put_array(top, "changes");
	for (size_t i = 0; i < diff->nr_changes; i++) {
		struct json_object *object = json_append_object(array);

		json_put(object, "id", json_text(diff->changes[i].id));
		json_put(object, "before", json_text(diff->changes[i].before));
		json_put(object, "after", json_text(diff->changes[i].after));
	}

	array = json_put_array(top, "cpus");
	for_each_cpu(cpu, &diff->shown) {
		const struct reason *reason = diff->reasons[cpu];
		struct json_object *object;

		if (!reason)
			continue;
		object = json_append_object(array);
		json_put(object, "cpu", json_count(cpu));
		json_put(object, "outcome", json_text(outcome_name(reason->outcome)));
		json_put(object, "reason", json_text(reason->id));
	}
	json_put(top, "before", json_report(diff->before));
	json_put(top, "after", json_report(diff->after));
	json_print_line(top, out);
}
