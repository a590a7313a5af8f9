// SPDX-License-Identifier: GPL-2.0-only
#include "view/table/cell.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/text.h"

static void format_siblings(const struct machine *machine, int cpu, char *cell)
{
	struct cpuset siblings = {};
	char *list;

	for_each_sibling(sibling, machine, cpu)
		cpuset_add(&siblings, sibling);
	list = cpuset_format(&siblings);
	text_copy(cell, CELL_SIZE, *list ? list : "-");
	free(list);
}

static void format_states(const struct report *report, int cpu, char *cell)
{
	const struct cpu_time *result = &report->account.cpus[cpu];

	if (!report_is_online(report, cpu))
		snprintf(cell, CELL_SIZE, "offline (IBRS %s)",
			 column_on_off(result->offline_ibrs.on) ?: "?");
	for_each_state(state, column_states(report, cpu)) {
		const struct state_time *in = &result->states[state];
		double share = account_idle_share(&report->account, cpu, in->ns);

		if (in->ns.max < 0.0005 * report->account.ns)
			continue;
		text_append(cell, CELL_SIZE, ", ", "%s", report->machine->states[state].name);
		if (isnan(share))
			text_append(cell, CELL_SIZE, " ", "?");
		else
			text_append(cell, CELL_SIZE, " ", "%.1f%%", 100 * share);
		text_append(cell, CELL_SIZE, " ", "(IBRS %s)", column_on_off(in->ibrs.on) ?: "?");
	}
	if (!*cell)
		text_copy(cell, CELL_SIZE, "-");
}

static void format_value(struct value value, const struct report *report, int cpu, char *cell)
{
	*cell = '\0';
	switch (value.type) {
	case VALUE_UNKNOWN:
		text_copy(cell, CELL_SIZE, "?");
		break;
	case VALUE_ABSENT:
		text_copy(cell, CELL_SIZE, "-");
		break;
	case VALUE_BOOLEAN:
		text_copy(cell, CELL_SIZE, value.number ? "yes" : "no");
		break;
	case VALUE_COUNT:
		snprintf(cell, CELL_SIZE, "%.0f", value.number);
		break;
	case VALUE_SHARE:
		snprintf(cell, CELL_SIZE, "%.1f", 100 * value.number);
		break;
	case VALUE_BOUNDS:
		snprintf(cell, CELL_SIZE, "%.0f-%.0f", floor(100 * value.bounds.min),
			 ceil(100 * value.bounds.max));
		break;
	case VALUE_TEXT:
		text_copy(cell, CELL_SIZE, value.text);
		break;
	case VALUE_SIBLINGS:
		format_siblings(report->machine, cpu, cell);
		break;
	case VALUE_STATES:
		format_states(report, cpu, cell);
		break;
	}
}

void cell_of(const struct column *column, const struct report *report, int cpu,
	     char cell[CELL_SIZE])
{
	format_value(column->get(report, cpu), report, cpu, cell);
}

void cell_of_count(double count, int width, char cell[CELL_SIZE])
{
	const char *prefix = "kMGTPE";

	snprintf(cell, CELL_SIZE, isnan(count) ? "?" : "%.0f", count);
	while ((int)strlen(cell) > width && *prefix) {
		count /= 1000;
		snprintf(cell, CELL_SIZE, "%.0f%c", count, *prefix++);
	}
}

void cell_within(const struct column *column, const struct report *report, int cpu, int width,
		 char cell[CELL_SIZE])
{
	struct value value = column->get(report, cpu);

	if (value.type == VALUE_COUNT)
		cell_of_count(value.number, width, cell);
	else
		format_value(value, report, cpu, cell);
}

void cell_of_state(const struct report *report, int cpu, int state, char cell[CELL_SIZE])
{
	format_value(column_state_share(report, cpu, state), report, cpu, cell);
}
