// SPDX-License-Identifier: GPL-2.0-only
#include "view/text/diff.h"

#include <libsmartcols.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/json.h"
#include "lib/text.h"
#include "view/data/json.h"
#include "view/table/cell.h"
#include "view/words/change_text.h"
#include "view/words/diff_figures.h"
#include "view/words/diff_settings.h"
#include "view/report/report_text.h"
#include "view/report/workload_text.h"
#include "view/text/check.h"
#include "view/text/workload_diff.h"

/* The columns of a report that are shown for both runs. */
static const char *const compared[] = { "busy", "exposed", "thread" };

const char *diff_summary(const struct diff *diff)
{
	const char *text = NULL;

	if (diff->workload)
		return workload_diff_text(diff, HARM_EXPOSURE);
	for (enum change change = 0; change < NR_CHANGES; change++) {
		struct cpuset cpus = {};

		for_each_cpu(cpu, &diff->decisive)
			if (diff->changes[cpu] == change)
				cpuset_add(&cpus, cpu);
		if (!cpuset_empty(&cpus))
			text = say_joined(text, " ",
					  say("%s %s.", say_cpus(&cpus),
					      change_text(change, HARM_EXPOSURE)));
	}
	if (!text && diff->outcome == OUTCOME_INCONCLUSIVE)
		return "No CPU reached the threshold in either recording, so only the verdicts "
		       "tell: record both with the victim running.";
	return text ?: "No CPU reached the threshold in either recording.";
}

const char *diff_outcome_name(const struct diff *diff)
{
	return outcome_name(diff_outcome(diff, diff->leading), diff->leading);
}

static void print_settings(const struct diff *diff, FILE *out)
{
	struct diff_settings settings = diff_settings(diff);

	for (size_t i = 0; i < settings.count; i++)
		fprintf(out, "%-16s %s -> %s\n", say_setting_name(&settings.list[i]),
			settings.list[i].before ?: "?", settings.list[i].after ?: "?");
	if (!settings.count)
		fprintf(out, "%s\n", say_no_setting_changed(diff));
	fputc('\n', out);
	free(settings.list);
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
			    outcome_of(diff->changes[cpu]) ?
				    change_id(diff->changes[cpu], HARM_EXPOSURE) :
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
		machine_add_siblings(diff->before->machine, &core);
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
	fprintf(out, "%s (%.1f s): %s: %s\n", label, account_seconds(&report->account),
		verdict_name(report->verdict), summary_text(report));
	if (report->workload)
		fprintf(out, "%s: %s: %s\n", label, neighbours_name(report->workload->noisy),
			workload_text(report));
}

static void print_outcomes(const struct diff *diff, FILE *out)
{
	const char *ibrs = say("%s: %s", outcome_name(diff->outcome, HARM_EXPOSURE),
			       diff_summary(diff));
	const char *neighbours;
	enum outcome outcome;

	if (!diff->workload) {
		fprintf(out, "\n%s\n", ibrs);
		return;
	}
	outcome = diff->workload->outcomes[HARM_CONTENTION];
	neighbours = say("%s: %s", outcome_name(outcome, HARM_CONTENTION),
			 workload_diff_text(diff, HARM_CONTENTION));
	fprintf(out, "\nNeighbours: %s\nIBRS: %s\n", neighbours, ibrs);
}

void diff_print(const struct diff *diff, FILE *out)
{
	const char *figures = say_diff_figures(diff);

	if (figures)
		fprintf(out, "%s: %s.\n\n", diff_outcome_name(diff), figures);
	print_settings(diff, out);
	if (diff->workload)
		workload_diff_print_table(diff, out);
	else
		print_cpus(diff, out);
	fputc('\n', out);
	print_run("before", diff->before, out);
	print_run("after", diff->after, out);
	check_print_fix(diff->after, out);
	print_outcomes(diff, out);
	say_forget();
}

static void put_answer(struct json_object *top, const struct diff *diff)
{
	struct json_object *object = must(json_object_new_object());

	json_put(object, "topic",
		 json_text(diff->leading == HARM_EXPOSURE ? "ibrs" : "neighbours"));
	json_put(object, "outcome", json_text(diff_outcome_name(diff)));
	json_put(object, "text", json_text(say_diff_figures(diff)));
	json_put(top, "answer", object);
}

static void put_settings(struct json_object *top, const struct diff *diff)
{
	struct json_object *array = json_put_array(top, "changes");
	struct diff_settings settings = diff_settings(diff);

	for (size_t i = 0; i < settings.count; i++) {
		struct json_object *object = json_append_object(array);

		json_put(object, "id", json_text(settings.list[i].id));
		if (settings.list[i].of)
			json_put(object, "of", json_text(settings.list[i].of));
		json_put(object, "before", json_text(settings.list[i].before));
		json_put(object, "after", json_text(settings.list[i].after));
	}
	free(settings.list);
}

void diff_print_json(const struct diff *diff, FILE *out)
{
	struct json_object *top = must(json_object_new_object()), *array;

	json_put(top, "format", json_count(JSON_FORMAT));
	json_put(top, "outcome", json_text(outcome_name(diff->outcome, HARM_EXPOSURE)));
	json_put(top, "summary", json_text(diff_summary(diff)));

	put_answer(top, diff);
	put_settings(top, diff);

	array = json_put_array(top, "cpus");
	for_each_cpu(cpu, &diff->shown) {
		enum change change = diff->changes[cpu];
		struct json_object *object;

		if (change == CHANGE_OUT_OF_SCOPE)
			continue;
		object = json_append_object(array);
		json_put(object, "cpu", json_count(cpu));
		json_put(object, "outcome",
			 json_text(outcome_name(outcome_of(change), HARM_EXPOSURE)));
		json_put(object, "reason", json_text(change_id(change, HARM_EXPOSURE)));
	}
	if (diff->workload)
		workload_diff_put_json(top, diff);
	json_put(top, "before", json_report(diff->before));
	json_put(top, "after", json_report(diff->after));
	json_print_line(top, out);
}
