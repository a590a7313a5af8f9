// SPDX-License-Identifier: GPL-2.0-only
/* --json: one object a line. Fields may be added, but never renamed or given a new meaning. */
#include "lib/json.h"

#include "lib/fail.h"
#include "view/batch.h"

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
	const struct cpu_interval *result = &report->account.cpus[cpu];
	struct json_object *array = must(json_object_new_array());

	for_each_state(state, column_states(report, cpu)) {
		const struct state_interval *in = &result->states[state];
		struct json_object *object = json_append_object(array);

		json_put(object, "name", json_text(report->account.machine.states[state].name));
		json_put(object, "entries", json_count(in->entries));
		json_put(object, "share",
			 json_decimal(interval_share(result, in->share), SHARE_PLACES));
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
		return siblings(&report->account.machine, cpu);
	case VALUE_STATES:
		return states(report, cpu);
	default:
		return NULL;
	}
}

static void put_remarks(struct json_object *parent, const char *key, const struct remarks *remarks)
{
	struct json_object *array = json_put_array(parent, key);

	for (size_t i = 0; i < remarks->count; i++) {
		struct json_object *object = json_append_object(array);

		json_put(object, "id", json_text(remarks->items[i].id));
		json_put(object, "text", json_text(remarks->items[i].text));
	}
}

static void put_fix(struct json_object *object, const struct fix *fix)
{
	json_put(object, "id", json_text(fix->id));
	json_put(object, "when", json_text(fix->needs_reboot ? "boot" : "now"));
	json_put(object, "text", json_text(fix->text));
	json_put(object, "command", json_text(fix->command));
	json_put(object, "boot_add", json_text(fix->boot_add));
	json_put(object, "boot_remove", json_text(fix->boot_remove));
	json_put(object, "price", json_text(fix->price));
	json_put(object, "undo", json_text(fix->undo));
}

static void put_finding(struct json_object *object, const struct finding *finding)
{
	struct json_object *fixes;

	json_put(object, "id", json_text(finding->id));
	json_put(object, "verdict", json_text(verdict_name(finding->verdict)));
	json_put(object, "cpus", json_cpus(&finding->cpus));
	json_put(object, "holders", json_cpus(&finding->holders));
	json_put(object, "share_min", json_decimal(finding->share.min, SHARE_PLACES));
	json_put(object, "share_max", json_decimal(finding->share.max, SHARE_PLACES));
	json_put(object, "evidence", json_text(evidence_name(finding->evidence)));
	json_put(object, "age", json_decimal(finding->age, 2));
	json_put(object, "text", json_text(finding->text));
	json_put(object, "victim_text", json_text(finding->victim_text));
	json_put(object, "holder_text", json_text(finding->holder_text));
	put_remarks(object, "causes", &finding->causes);

	fixes = json_put_array(object, "fixes");
	for (size_t i = 0; i < finding->nr_fixes; i++)
		put_fix(json_append_object(fixes), &finding->fixes[i]);
}

static void put_machine(struct json_object *top, const struct account *interval)
{
	const struct machine *machine = &interval->machine;
	struct json_object *sources = json_put_array(top, "sources");

	for (enum source_id id = 0; id < NR_SOURCES; id++)
		if (interval->sources[id].on)
			json_object_array_add(sources, json_text(source_name(id)));
	json_put(top, "mode", json_text(mode_id(machine->mode)));
	json_put(top, "spectre_v2", json_text(*machine->spectre_v2 ? machine->spectre_v2 : NULL));
	json_put(top, "kernel",
		 json_text(*machine->kernel.release ? machine->kernel.release : NULL));
	json_put(top, "driver", json_text(*machine->driver ? machine->driver : NULL));
}

struct json_object *json_report(const struct report *report)
{
	const struct account *interval = &report->account;
	struct json_object *top = must(json_object_new_object()), *array;

	json_put(top, "format", json_count(JSON_FORMAT));
	json_put(top, "time",
		 json_decimal(interval->wall_ns ? (double)interval->wall_ns / NSEC_PER_SEC : NAN,
			      3));
	json_put(top, "seconds", json_decimal(interval->seconds, 6));
	put_machine(top, interval);
	json_put(top, "verdict", json_text(verdict_name(report->verdict)));
	json_put(top, "summary", json_text(report->summary));

	array = json_put_array(top, "findings");
	for (size_t i = 0; i < report->nr_findings; i++)
		put_finding(json_append_object(array), report->findings[i]);
	put_remarks(top, "notes", &report->notes);

	array = json_put_array(top, "cpus");
	for_each_cpu(cpu, &report->shown) {
		struct json_object *object = json_append_object(array);

		for (int i = 0; i < nr_columns; i++)
			json_put(object, columns[i].id, cell(&columns[i], report, cpu));
	}
	return top;
}

void json_print(const struct report *report, const struct layout *layout, bool first, FILE *out)
{
	json_print_line(json_report(report), out);
}
