// SPDX-License-Identifier: GPL-2.0-only
/* Lays out the table. Programs read it too: see Documentation/ABI/testing/ before changing it. */
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "cells.h"
#include "mode.h"
#include "summary.h"
#include "table.h"

#define FORMAT_VERSION 1
#define GAP	       2

struct table {
	struct idle_driver driver;
	struct summary summary;
	unsigned int column_count;
	int widths[COLUMN_COUNT + CPUIDLE_STATE_MAX];
	unsigned int row_count;
	struct row rows[];
};

/* With no row, this gives the column's heading. */
static const char *cell(const struct table *table, const struct row *row, unsigned int column,
			char *buf)
{
	if (column >= COLUMN_COUNT) {
		column -= COLUMN_COUNT;
		return row ? state_cell(row, column, buf) : table->driver.states[column].name;
	}
	return row ? columns[column].cell(row, buf) : columns[column].name;
}

/* A line starts as in RHEL's file, with no padding before the first value. */
static const char *line_start(const struct row *row, char *buf)
{
	if (!row)
		return "# cpu   ";
	snprintf(buf, CELL_SIZE, "CPU  %u: ", row->cpu);
	return buf;
}

static void measure_line(struct table *table, const struct row *row)
{
	char buf[CELL_SIZE];
	int width = strlen(line_start(row, buf));
	unsigned int i;

	for (i = 0; i < table->column_count; i++, width = 0) {
		width += strlen(cell(table, row, i, buf));
		table->widths[i] = max(table->widths[i], width);
	}
}

static void show_line(struct seq_file *m, const struct table *table, const struct row *row)
{
	char buf[CELL_SIZE];
	const char *start = line_start(row, buf);
	int used = strlen(start);
	unsigned int i;

	seq_puts(m, start);
	for (i = 0; i < table->column_count - 1; i++, used = 0)
		seq_printf(m, "%-*s", table->widths[i] + GAP - used, cell(table, row, i, buf));
	seq_printf(m, "%s\n", cell(table, row, i, buf));
}

/* Returns whether the state clears IBRS, or may, on any CPU. */
static bool show_if_clearing(struct seq_file *m, const struct idle_driver *driver,
			     unsigned int index)
{
	const struct cpuidle_state *state = &driver->states[index];
	const struct cpumask *covered = ibrs_off_cpus(state->enter);
	/* ibrs_off.ko's CPUs stand for the state if there are any; otherwise all CPUs are alike. */
	unsigned int cpu = covered ? cpumask_first(covered) % nr_cpu_ids : 0;
	enum ibrs_effect effect = idle_effect(cpu, index, state, state->enter);

	if (effect == KEEPS_IBRS)
		return false;
	seq_printf(m, " %s", state->name);
	if (effect == MAY_CLEAR_IBRS)
		seq_putc(m, '?');
	else if (covered)
		seq_printf(m, " (ibrs_off.ko, CPUs %*pbl)", cpumask_pr_args(covered));
	return true;
}

static void show_clearing_states(struct seq_file *m, const struct idle_driver *driver)
{
	bool any = false;
	unsigned int i;

	seq_puts(m, "# clears IBRS:");
	rcu_read_lock_sched();
	for (i = 0; i < driver->count; i++)
		any |= show_if_clearing(m, driver, i);
	rcu_read_unlock_sched();
	if (!any)
		seq_puts(m, sched_smt_active() ? " none" : " none (SMT is not active)");
	seq_putc(m, '\n');
}

static void show_header(struct seq_file *m, const struct idle_driver *driver)
{
	char name[KSYM_SYMBOL_LEN];
	unsigned int i;

	seq_printf(m, "# format: %d\n", FORMAT_VERSION);
	seq_printf(m, "# mode: %s (%s)\n", mode->name,
		   has_spec_ctrl() ? mode->meaning : "this processor has no SPEC_CTRL register");
	seq_printf(m, "# idle driver: %s\n", driver->name);
	show_clearing_states(m, driver);
	seq_puts(m, "# enter functions:");
	for (i = 0; i < driver->count; i++)
		seq_printf(m, " %s", function_name(name, driver->states[i].enter));
	seq_puts(m, "\n#\n");

	for (i = 0; i < COLUMN_COUNT; i++) {
		if (columns[i].legend)
			seq_printf(m, "#   %-14s%s\n", columns[i].name, columns[i].legend);
	}
	seq_printf(m, "#   %-14s%s\n#\n", "- and ?", "none and unknown");
}

int table_show(struct seq_file *m, void *unused)
{
	/* The number of present CPUs may grow while we work, so leave room for all possible. */
	struct table *table = kvzalloc(struct_size(table, rows, num_possible_cpus()), GFP_KERNEL);
	unsigned int cpu, i;

	if (!table)
		return -ENOMEM;
	idle_driver_get(&table->driver);
	table->column_count = COLUMN_COUNT + table->driver.count;

	measure_line(table, NULL);
	for_each_present_cpu(cpu) {
		struct row *row = &table->rows[table->row_count++];

		row_get(row, cpu, &table->driver);
		measure_line(table, row);
		cond_resched();
	}
	summarize(&table->summary, table->rows, table->row_count);

	show_header(m, &table->driver);
	summary_show(m, &table->summary);
	seq_puts(m, "#\n");
	show_line(m, table, NULL);
	for (i = 0; i < table->row_count; i++)
		show_line(m, table, &table->rows[i]);
	kvfree(table);
	return 0;
}
