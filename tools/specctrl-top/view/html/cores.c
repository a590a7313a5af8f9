// SPDX-License-Identifier: GPL-2.0-only
/* Draws the cores as a map, a bar for each CPU, and lists the CPUs that matter most. */
#include <stdlib.h>

#include "lib/fail.h"
#include "view/table/cell.h"
#include "view/html/chart.h"
#include "view/html/markup.h"
#include "view/html/sections.h"
#include "view/words/sharing_text.h"

#define MAX_LINES 16

/* With more CPUs than this, the map's cores are drawn small. */
#define MAX_LARGE 64

/* The last few are about IBRS, and are left out where that cannot matter. */
static const char *const table_columns[] = {
	"cpu", "siblings", "thread", "busy", "shared", "exposed", "states", "evidence",
};

#define NR_IBRS_COLUMNS 3

static const char *say_cell(const struct report *report, int cpu, const char *id)
{
	char cell[CELL_SIZE];

	cell_of(column_find(id), report, cpu, cell);
	return say("%s", cell);
}

static const char *say_cpu(const struct report *report, int cpu)
{
	const struct cpu_time *time = &report->account.cpus[cpu];
	const char *text = say("CPU %d", cpu);

	if (!report_is_online(report, cpu))
		text = say("%s, offline with IBRS %s", text,
			   column_on_off(time->offline_ibrs.on) ?: "unknown");
	if (!time->measured_ns)
		return report_is_online(report, cpu) ? say("%s: not measured", text) : text;
	return say("%s: busy %s%%, exposed %s%%, shared %s%%%s", text,
		   say_cell(report, cpu, "busy"), say_cell(report, cpu, "exposed"),
		   say_cell(report, cpu, "shared"),
		   time->thread.tid ? say("; %s", time->thread.comm) : "");
}

/* Time can be both exposed and shared. The one starts at the left and the other at the right. */
void cpu_bar(const struct report *report, int cpu, FILE *out)
{
	const struct account *account = &report->account;
	const struct cpu_time *time = &account->cpus[cpu];
	struct span busy = account_shares(account, time->busy);
	struct span exposed = account_shares(account, time->exposed);
	struct span shared = account_shares(account, time->shared);
	double sure = fmax(busy.min - shared.min, 0);

	chart_bar(out, say_cpu(report, cpu));
	if (time->measured_ns) {
		chart_segment(out, FILL_DOUBT, exposed.min, busy.max, NULL);
		chart_segment(out, FILL_ALONE, exposed.max, busy.min - shared.max, NULL);
		chart_segment(out, FILL_SHARED, sure, busy.min, NULL);
		chart_segment(out, FILL_EXPOSED, 0, exposed.min, NULL);
	} else if (report_is_online(report, cpu)) {
		chart_segment(out, FILL_DOUBT, 0, 1, NULL);
	} else {
		fputs("<text x=\"3\" y=\"50%\" dy=\"4\">off</text>", out);
	}
	chart_end(out);
}

void cpu_bar_legend(FILE *out)
{
	static const char *const labels[NR_FILLS] = {
		[FILL_EXPOSED] = "exposed to IBRS",
		[FILL_SHARED] = "sharing its core",
		[FILL_ALONE] = "running undisturbed",
		[FILL_DOUBT] = "not known",
		[FILL_NONE] = "idle",
	};

	chart_legend(out, labels);
}

static void put_map(const struct report *report, FILE *out)
{
	struct cpuset left = report->shown, named = {};

	for (size_t i = 0; i < report->nr_findings; i++)
		if (report->findings[i]->verdict != VERDICT_CLEAR)
			cpuset_or(&named, &report->findings[i]->cpus);

	html_paragraph(
		out, say("Each box is a core, and each bar in it one CPU's time, from 0 to "
			 "100%%.%s",
			 cpuset_empty(&named) ? "" : " A heavy frame marks a finding about IBRS."));
	cpu_bar_legend(out);
	html_put(out, "<div class=\"map%s\">\n", cpuset_count(&left) > MAX_LARGE ? " small" : "");
	for_each_cpu(first, &left) {
		struct cpuset core = {}, found = named;

		cpuset_add(&core, first);
		for_each_sibling(sibling, report->machine, first)
			cpuset_add(&core, sibling);
		cpuset_remove(&left, &core);
		cpuset_and(&found, &core);

		html_put(out, "<div class=\"core%s\">", cpuset_empty(&found) ? "" : " found");
		for_each_cpu(cpu, &core) {
			html_put(out, "<span>%d</span>", cpu);
			cpu_bar(report, cpu, out);
		}
		fputs("</div>\n", out);
	}
	fputs("</div>\n", out);
}

static int worst_first(const void *first, const void *second, void *times)
{
	int cpu_a = *(const int *)first, cpu_b = *(const int *)second;
	const struct cpu_time *a = (struct cpu_time *)times + cpu_a;
	const struct cpu_time *b = (struct cpu_time *)times + cpu_b;

	if (a->exposed.max != b->exposed.max)
		return a->exposed.max < b->exposed.max ? 1 : -1;
	if (a->shared.max != b->shared.max)
		return a->shared.max < b->shared.max ? 1 : -1;
	return cpu_a - cpu_b;
}

static void put_table(const struct report *report, FILE *out)
{
	int *cpus = must_calloc(report->machine->nr_cpus, sizeof(*cpus)), count = 0;
	const char *cells[ARRAY_SIZE(table_columns)];
	int width = ARRAY_SIZE(cells) - (ibrs_is_in_play(report) ? 0 : NR_IBRS_COLUMNS);

	for_each_cpu(cpu, &report->shown)
		cpus[count++] = cpu;
	if (count > MAX_LINES) {
		qsort_r(cpus, count, sizeof(*cpus), worst_first, report->account.cpus);
		html_paragraph(out,
			       say("These are the %d most exposed CPUs of %d, and then the most "
				   "shared.",
				   MAX_LINES, count));
	}

	for (int i = 0; i < ARRAY_SIZE(cells); i++)
		cells[i] = column_find(table_columns[i])->heading;
	html_table(out, cells, width);
	for (int line = 0; line < MIN(count, MAX_LINES); line++) {
		for (int i = 0; i < ARRAY_SIZE(cells); i++)
			cells[i] = say_cell(report, cpus[line], table_columns[i]);
		html_table_line(out, cells, width);
	}
	html_table_end(out);
	free(cpus);
}

void section_cores(const struct report *report, FILE *out)
{
	if (cpuset_empty(&report->shown))
		return;
	html_section(out, "cores", "The cores");
	put_map(report, out);
	if (report->account.ns)
		put_table(report, out);
	html_section_end(out);
}
