// SPDX-License-Identifier: GPL-2.0-only
/* --csv: one header, then a row for each CPU and interval. An empty cell is unknown. */
#include "lib/text.h"
#include "view/data/csv.h"
#include "view/words/say.h"

static bool is_shown(const struct column *column, const struct layout *layout)
{
	return (layout->show ?: ~0ULL) & ~layout->hide & column_bit(column);
}

/* A spreadsheet would run such a cell, and thread names are anybody's. */
static bool is_formula(const char *cell)
{
	return strspn(cell + strspn(cell, " \""), "=+-@");
}

void csv_print_text(const char *text, FILE *out)
{
	bool quoted = strpbrk(text, ",\";");

	if (quoted)
		fputc('"', out);
	for (const char *c = text; *c; c++) {
		/* In many locales a spreadsheet starts a new cell at a semicolon, quoted or not. */
		if ((c == text || c[-1] == ';') && is_formula(c))
			fputc('\'', out);
		if (*c == '"')
			fputc('"', out);
		fputc(*c, out);
	}
	if (quoted)
		fputc('"', out);
}

/* "C1:12:0.9900:on C6:0:0.0000:off", so that the header need not change with the driver. */
static void print_states(const struct report *report, int cpu, FILE *out)
{
	const struct cpu_time *result = &report->account.cpus[cpu];
	char cell[NR_STATES * 64] = "";

	for_each_state(state, column_states(report, cpu)) {
		const struct state_time *in = &result->states[state];
		double share = account_idle_share(&report->account, cpu, in->ns);

		text_add(cell, " ", "%s:", report->machine->states[state].name);
		if (!isnan(in->entries))
			text_add(cell, "", "%.0f", in->entries);
		text_add(cell, "", ":");
		if (!isnan(share))
			text_add(cell, "", "%.4f", share);
		text_add(cell, "", ":%s", column_on_off(in->ibrs.on) ?: "");
	}
	csv_print_text(cell, out);
}

static void print_cell(const struct column *column, const struct report *report, int cpu, FILE *out)
{
	struct value value = column->get(report, cpu);
	const char *separator = "";

	switch (value.type) {
	case VALUE_BOOLEAN:
		fputs(value.number ? "true" : "false", out);
		break;
	case VALUE_COUNT:
		fprintf(out, "%.0f", value.number);
		break;
	case VALUE_SHARE:
		fprintf(out, "%.4f", value.number);
		break;
	case VALUE_TEXT:
		csv_print_text(value.text, out);
		break;
	case VALUE_SIBLINGS:
		for_each_sibling(sibling, report->machine, cpu) {
			fprintf(out, "%s%d", separator, sibling);
			separator = " ";
		}
		break;
	case VALUE_STATES:
		print_states(report, cpu, out);
		break;
	default:
		break;
	}
}

void csv_print(const struct report *report, const struct layout *layout, bool first, FILE *out)
{
	const struct account *account = &report->account;

	if (first) {
		fputs("time,seconds,mode,verdict", out);
		for (int i = 0; i < nr_columns; i++)
			if (is_shown(&columns[i], layout))
				fprintf(out, ",%s", columns[i].id);
		fputc('\n', out);
	}
	for_each_cpu(cpu, &report->shown) {
		fprintf(out, "%.3f,%.6f,%s,%s", (double)account->wall_ns / NSEC_PER_SEC,
			account_seconds(account), mode_id(report->machine->mode),
			verdict_name(report->verdict));
		for (int i = 0; i < nr_columns; i++) {
			if (!is_shown(&columns[i], layout))
				continue;
			fputc(',', out);
			print_cell(&columns[i], report, cpu, out);
		}
		fputc('\n', out);
	}
}
