// SPDX-License-Identifier: GPL-2.0-only
/* --json: one object a line. Fields may be added, but never renamed or given a new meaning. */
#include "lib/json.h"

#include "lib/fail.h"
#include "view/data/json.h"
#include "view/report/report_text.h"

#define SHARE_PLACES 4

static struct json_object *siblings(const struct machine *machine, int cpu)
{
	struct json_object *array = must(json_object_new_array());

	for_each_sibling(sibling, machine, cpu)
		json_object_array_add(array, json_count(sibling));
	return array;
}

static struct json_object *states(const struct report *report, int cpu)
{
	const struct cpu_time *result = &report->account.cpus[cpu];
	struct json_object *array = must(json_object_new_array());

	for_each_state(state, column_states(report, cpu)) {
		const struct state_time *in = &result->states[state];
		struct json_object *object = json_append_object(array);

		json_put(object, "name", json_text(report->machine->states[state].name));
		json_put(object, "entries", json_count(in->entries));
		json_put(object, "share",
			 json_decimal(account_idle_share(&report->account, cpu, in->ns),
				      SHARE_PLACES));
		json_put(object, "ibrs", json_text(column_on_off(in->ibrs.on)));
		json_put(object, "evidence",
			 json_text(in->ibrs.on ? evidence_name(in->ibrs.evidence) : NULL));
	}
	return array;
}

static struct json_object *cell(const struct column *column, const struct report *report, int cpu)
{
	struct value value = column->get(report, cpu);

	switch (value.type) {
	case VALUE_BOOLEAN:
		return must(json_object_new_boolean(value.number != 0));
	case VALUE_COUNT:
		return json_count(value.number);
	case VALUE_SHARE:
		return json_decimal(value.number, SHARE_PLACES);
	case VALUE_TEXT:
		return json_text(value.text);
	case VALUE_SIBLINGS:
		return siblings(report->machine, cpu);
	case VALUE_STATES:
		return states(report, cpu);
	default:
		return NULL;
	}
}

static struct json_object *append_remark(struct json_object *array, const char *id,
					 const char *text)
{
	struct json_object *object = json_append_object(array);

	json_put(object, "id", json_text(id));
	json_put(object, "text", json_text(text));
	return object;
}

static void put_fix(struct json_object *object, const struct fix *fix, struct fix_text text)
{
	json_put(object, "id", json_text(text.id));
	json_put(object, "when", json_text(fix->needs_reboot ? "boot" : "now"));
	json_put(object, "text", json_text(text.text));
	json_put(object, "command", json_text(text.command));
	json_put(object, "boot_add", json_text(text.boot_add));
	json_put(object, "boot_remove", json_text(text.boot_remove));
	json_put(object, "boot_command", json_text(text.boot_command));
	json_put(object, "lasts", json_text(text.lasts));
	json_put(object, "keep_command", json_text(text.keep_command));
	json_put(object, "price", json_text(text.price));
	json_put(object, "undo", json_text(text.undo));
	json_put(object, "undo_command", json_text(text.undo_command));
}

static void put_finding(struct json_object *object, const struct report *report,
			const struct finding *finding)
{
	struct span share = account_shares(&report->account, finding->ns);
	struct experiment_text experiment = experiment_text(report, finding);
	struct finding_text text = finding_text(report, finding);
	struct json_object *array;

	json_put(object, "id", json_text(finding_id(finding->id)));
	json_put(object, "verdict", json_text(verdict_name(finding->verdict)));
	json_put(object, "cpus", json_cpus(&finding->cpus));
	json_put(object, "holders", json_cpus(&finding->siblings));
	json_put(object, "share_min", json_decimal(share.min, SHARE_PLACES));
	json_put(object, "share_max", json_decimal(share.max, SHARE_PLACES));
	json_put(object, "evidence", json_text(evidence_name(finding->evidence)));
	json_put(object, "age",
		 json_decimal(finding->reading.taken && !finding->over ?
				      (double)finding->reading.age_ns / NSEC_PER_SEC :
				      NAN,
			      2));
	json_put(object, "over", must(json_object_new_boolean(finding->over)));
	json_put(object, "text", json_text(text.text));
	json_put(object, "victim_text", json_text(text.victim));
	json_put(object, "holder_text", json_text(text.sibling));
	json_put(object, "measure_text", json_text(experiment.text));
	json_put(object, "measure_command", json_text(experiment.command));
	if (finding_is_of_neighbours(finding))
		workload_put_finding(object, report, finding);

	array = json_put_array(object, "causes");
	for_each_cause(cause, finding)
		json_put(append_remark(array, cause_id(cause), cause_text(report, finding, cause)),
			 "gone",
			 must(json_object_new_boolean(!!(finding->gone.mask & BIT(cause)))));

	array = json_put_array(object, "fixes");
	for (size_t i = 0; i < finding->nr_fixes; i++)
		put_fix(json_append_object(array), &finding->fixes[i],
			fix_text(report, finding, &finding->fixes[i]));
}

static void put_machine(struct json_object *top, const struct report *report)
{
	const struct machine *machine = report->machine;
	struct json_object *sources = json_put_array(top, "sources");

	for (enum source_id id = 0; id < NR_SOURCES; id++)
		if (report->account.sources[id].on)
			json_object_array_add(sources, json_text(source_name(id)));
	json_put(top, "mode", json_text(mode_id(machine->mode)));
	json_put(top, "spectre_v2", json_text(*machine->spectre_v2 ? machine->spectre_v2 : NULL));
	json_put(top, "kernel",
		 json_text(*machine->kernel.release ? machine->kernel.release : NULL));
	json_put(top, "driver", json_text(*machine->driver ? machine->driver : NULL));
}

struct json_object *json_report(const struct report *report)
{
	const struct account *account = &report->account;
	struct json_object *top = must(json_object_new_object()), *array;

	json_put(top, "format", json_count(JSON_FORMAT));
	json_put(top, "time",
		 json_decimal(account->wall_ns ? (double)account->wall_ns / NSEC_PER_SEC : NAN, 3));
	json_put(top, "seconds", json_decimal(account_seconds(account), 6));
	put_machine(top, report);
	json_put(top, "verdict", json_text(verdict_name(report->verdict)));
	json_put(top, "summary", json_text(summary_text(report)));
	headline_put_json(top, report);

	array = json_put_array(top, "findings");
	for (size_t i = 0; i < report->nr_findings; i++)
		put_finding(json_append_object(array), report, report->findings[i]);
	array = json_put_array(top, "notes");
	for (struct note note = { .include_irrelevant = true }; next_note(report, &note);)
		append_remark(array, note.id, note.text);

	array = json_put_array(top, "cpus");
	for_each_cpu(cpu, &report->shown) {
		struct json_object *object = must(json_object_new_object());

		for (int i = 0; i < nr_columns; i++)
			json_put(object, columns[i].id, cell(&columns[i], report, cpu));
		json_object_array_add(array, json_sealed(object));
	}
	if (report->workload)
		workload_put_json(top, report);
	sleeps_put_json(top, report);
	if (report->history)
		history_put_json(top, report);
	say_forget();
	return top;
}

void json_print(const struct report *report, const struct layout *layout, bool first, FILE *out)
{
	json_print_line(json_report(report), out);
}
