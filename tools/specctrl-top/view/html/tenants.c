// SPDX-License-Identifier: GPL-2.0-only
/* Who hurt whom, and each tenant's figures. */
#include "view/html/markup.h"
#include "view/html/sections.h"
#include "view/table/hurt_table.h"
#include "view/table/thread_cell.h"
#include "view/words/tenant_text.h"

#define MAX_LINES 20

static void put_hurts(const struct report *report, FILE *out)
{
	const char *cells[NR_HURT_COLUMNS];

	html_table(out, hurt_headings, NR_HURT_COLUMNS);
	for (size_t i = 0; i < report->workload->nr_hurts; i++) {
		say_hurt_cells(report, &report->workload->hurts[i], cells);
		html_table_line(out, cells, NR_HURT_COLUMNS);
	}
	html_table_end(out);
}

static void put_figures(const struct report *report, FILE *out)
{
	const struct thread_groups *tenants = &report->workload->tenants;
	const char *cells[MAX_THREAD_COLUMNS] = { "Tenant" };
	int count = 1;

	for_each_thread_column(column, COLUMN_OF_TIME)
		if (column->heading)
			cells[count++] = column->heading;
	html_table(out, cells, count);
	for (size_t i = 0; i < MIN(tenants->count, MAX_LINES); i++) {
		count = 0;
		cells[count++] = tenant_group_name(tenants->list[i].actor);
		for_each_thread_column(column, COLUMN_OF_TIME)
			if (column->heading)
				cells[count++] = say_thread_cell(report, &tenants->list[i], column);
		html_table_line(out, cells, count);
	}
	html_table_end(out);
	if (tenants->count > MAX_LINES)
		html_paragraph(out, say("These are the %d that lost most or ran longest, of %zu.",
					MAX_LINES, tenants->count));
}

void section_tenants(const struct report *report, FILE *out)
{
	bool any_hurt = hurts_are_worth_a_table(report);

	if (!any_hurt && (!report->workload || report->workload->tenants.count < 2))
		return;
	html_section(out, "tenants", any_hurt ? "Who hurt whom" : "The tenants");
	html_paragraph(out, "A tenant is a pod, a container, a virtual machine or a systemd unit. "
			    "Its threads' times are summed, in percent of one CPU's.");
	if (any_hurt)
		put_hurts(report, out);
	if (report->workload->tenants.count > 1)
		put_figures(report, out);
	html_section_end(out);
}
