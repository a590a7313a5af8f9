// SPDX-License-Identifier: GPL-2.0-only
#include "view/text/workload_diff.h"

#include <libsmartcols.h>
#include <string.h>

#include "lib/fail.h"
#include "view/table/thread_cell.h"
#include "view/words/change_text.h"
#include "view/words/diff_figures.h"
#include "view/words/tenant_text.h"
#include "view/data/json.h"
#include "view/report/workload_text.h"

/* The table has the busiest names, and further down those that decide an outcome. */
#define BUSIEST_LINES 10
#define MAX_LINES     40
#define MAX_NAMED     3 /* in a sentence */

/* Those that decide the outcome and have changed in this way, or NULL. */
static const char *say_changed(const struct workload_diff *workload, enum harm harm,
			       enum change change)
{
	const char *text = NULL;
	size_t count = 0;

	for (size_t i = 0; i < workload->nr_names; i++) {
		const struct name_diff *name = &workload->names[i];

		if (name->decisive[harm] && name->changes[harm] == change && count++ < MAX_NAMED)
			text = say_joined(text, ", ", say_diff_name(name));
	}
	if (workload->whole.decisive[harm] && workload->whole.changes[harm] == change)
		return "The workload";
	return count > MAX_NAMED ? say("%s and %zu more", text, count - MAX_NAMED) : text;
}

const char *workload_diff_text(const struct diff *diff, enum harm harm)
{
	const char *text = NULL;

	for (enum change change = 0; change < NR_CHANGES; change++) {
		const char *who = say_changed(diff->workload, harm, change);

		if (who)
			text = say_joined(text, " ", say("%s %s.", who, change_text(change, harm)));
	}
	if (text && harm == HARM_CONTENTION && diff_outcome(diff, harm) == OUTCOME_FIXED &&
	    diff->after->workload->noisy == UNKNOWN && diff->after->machine->guest == YES)
		return say(
			"%s That is as far as a guest can see: the host may have neighbours too.",
			text);
	if (text)
		return text;
	if (harm == HARM_CONTENTION && diff_outcome(diff, harm) == OUTCOME_INCONCLUSIVE)
		return "No neighbour was seen in either recording, but one may have been out of "
		       "sight.";
	if (harm == HARM_CONTENTION)
		return "The workload had its cores to itself in both recordings.";
	if (diff->outcome == OUTCOME_INCONCLUSIVE)
		return "The workload's exposure stayed under the threshold, but a verdict is not "
		       "clear.";
	return "The workload's exposure stayed under the threshold in both recordings.";
}

static const char *say_figure(const struct report *report, const struct name_diff *line,
			      const struct thread_group *threads, const char *column)
{
	if (line->name && !threads->nr_threads)
		return "-";
	return say_thread_cell(report, threads, thread_column_find(column));
}

const struct name_diff *workload_diff_next_line(const struct diff *diff,
						const struct name_diff *line)
{
	const struct workload_diff *workload = diff->workload;

	if (line == &workload->whole)
		return NULL;
	if (line && line->key == GROUP_BY_LASTING_TENANT)
		return ++line < workload->tenants + MIN(workload->nr_tenants, BUSIEST_LINES) ?
			       line :
			       &workload->whole;
	for (size_t i = line ? line + 1 - workload->names : 0;
	     i < MIN(workload->nr_names, MAX_LINES); i++) {
		const bool *decisive = workload->names[i].decisive;

		if (i < BUSIEST_LINES || decisive[HARM_EXPOSURE] || decisive[HARM_CONTENTION])
			return &workload->names[i];
	}
	return workload->nr_tenants ? workload->tenants : &workload->whole;
}

/* Stalls and interrupts are left out unless both recordings know of them. */
int workload_diff_cells(const struct diff *diff, const struct name_diff *line,
			const char *cells[MAX_NAME_COLUMNS])
{
	static const char *const figures[] = { "cpus",	  "ran",	 "waited",	 "shared",
					       "exposed", "interrupted", "longest_stall" };
	static const struct {
		enum harm harm;
		const char *heading;
	} harms[] = { { HARM_CONTENTION, "Neighbours" }, { HARM_EXPOSURE, "IBRS" } };
	bool has_stalls = diff->before->workload->time->has_stalls &&
			  diff->after->workload->time->has_stalls;
	int count = 0;

	cells[count++] = !line ? "Thread" : line->name ? say_diff_name(line) : "(all)";
	for_each_entry(id, figures) {
		const struct thread_column *column = thread_column_find(*id);

		if (!has_stalls && (column->figure == FIGURE_INTERRUPTED ||
				    column->figure == FIGURE_LONGEST_STALL))
			continue;
		cells[count++] = !line ? column->heading :
					 say("%s -> %*s",
					     say_figure(diff->before, line, &line->before, *id),
					     column->unit == UNIT_SHARE ? 5 : 0,
					     say_figure(diff->after, line, &line->after, *id));
	}
	for_each_entry(each, harms)
		cells[count++] = !line ? each->heading :
				 outcome_of(line->changes[each->harm]) ?
					 change_id(line->changes[each->harm], each->harm) :
					 "-";
	return count;
}

void workload_diff_print_table(const struct diff *diff, FILE *out)
{
	struct libscols_table *table = must(scols_new_table());
	const char *cells[MAX_NAME_COLUMNS];
	int count = workload_diff_cells(diff, NULL, cells);

	scols_table_set_stream(table, out);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	for (int i = 0; i < count; i++)
		must(scols_table_new_column(table, cells[i], 0,
					    strchr(cells[i], '%') ? SCOLS_FL_RIGHT : 0));
	for (const struct name_diff *name = NULL; (name = workload_diff_next_line(diff, name));) {
		struct libscols_line *line = must(scols_table_new_line(table, NULL));

		workload_diff_cells(diff, name, cells);
		for (int i = 0; i < count; i++)
			scols_line_set_data(line, i, cells[i]);
	}
	scols_print_table(table);
	scols_unref_table(table);
}

static struct json_object *json_namesakes(const struct report *report,
					  const struct thread_group *threads)
{
	struct json_object *object;

	if (!threads->nr_threads)
		return NULL;
	object = must(json_object_new_object());
	json_put(object, "threads", json_count((double)threads->nr_threads));
	workload_put_columns(object, report, threads, COLUMN_OF_PLACE | COLUMN_OF_TIME);
	return object;
}

static void put_changes(struct json_object *object, const struct name_diff *name)
{
	static const char *const keys[NR_HARMS][2] = {
		[HARM_EXPOSURE] = { "outcome", "reason" },
		[HARM_CONTENTION] = { "neighbours", "neighbours_reason" },
	};

	for (enum harm harm = 0; harm < NR_HARMS; harm++) {
		enum change change = name->changes[harm];

		json_put(object, keys[harm][0], json_text(outcome_name(outcome_of(change), harm)));
		json_put(object, keys[harm][1], json_text(change_id(change, harm)));
	}
}

static void put_name(struct json_object *array, const struct diff *diff,
		     const struct name_diff *name)
{
	struct json_object *object = json_append_object(array);

	if (name->key != GROUP_BY_LASTING_TENANT) {
		json_put(object, "comm", json_text(name->name->thread.comm));
		json_put(object, "process_comm", json_text(name->name->process_comm));
	}
	json_put(object, "tenant_name",
		 json_text(name->key == GROUP_BY_NAME ? NULL :
							say_lasting_tenant(&name->name->tenant)));
	put_changes(object, name);
	json_put(object, "before", json_namesakes(diff->before, &name->before));
	json_put(object, "after", json_namesakes(diff->after, &name->after));
}

void workload_diff_put_json(struct json_object *top, const struct diff *diff)
{
	const struct workload_diff *workload = diff->workload;
	struct json_object *object = must(json_object_new_object()), *array;

	json_put(top, "neighbours",
		 json_text(outcome_name(workload->outcomes[HARM_CONTENTION], HARM_CONTENTION)));
	json_put(top, "neighbours_summary", json_text(workload_diff_text(diff, HARM_CONTENTION)));
	json_put(top, "workload", object);
	put_changes(object, &workload->whole);

	array = json_put_array(top, "threads");
	for (size_t i = 0; i < MIN(workload->nr_names, MAX_THREADS_REPORTED); i++)
		put_name(array, diff, &workload->names[i]);
	array = json_put_array(top, "tenants");
	for (size_t i = 0; i < MIN(workload->nr_tenants, MAX_THREADS_REPORTED); i++)
		put_name(array, diff, &workload->tenants[i]);
}
