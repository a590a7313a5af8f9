// SPDX-License-Identifier: GPL-2.0-only
/* Concludes from the rows alone, so that the sentences never contradict the table below them. */
#include <linux/sched.h>

#include "mode.h"
#include "summary.h"

static bool is_running(const struct row *row)
{
	return row->online && row->idle.state == RUNNING;
}

static void judge_running_cpu(struct summary *summary, const struct row *row,
			      const struct row *rows, unsigned int count)
{
	const struct row *other;

	for (other = rows; other < rows + count; other++) {
		if (other->core != row->core || !other->booted || is_running(other))
			continue;
		if (other->evidence == NO_EVIDENCE)
			cpumask_set_cpu(row->cpu, &summary->maybe_exposed);
		else if (other->ibrs)
			cpumask_set_cpu(row->cpu, &summary->exposed);
	}
}

void summarize(struct summary *summary, const struct row *rows, unsigned int count)
{
	const struct row *row;

	for (row = rows; row < rows + count; row++) {
		if ((row->reading.drift.set | row->reading.drift.clear) & SPEC_CTRL_IBRS)
			cpumask_set_cpu(row->cpu, &summary->drifted);
		if (legacy_ibrs() && is_running(row))
			judge_running_cpu(summary, row, rows, count);
		cond_resched();
	}
}

static void show_cpus(struct seq_file *m, const char *label, const struct cpumask *cpus)
{
	if (!cpumask_empty(cpus))
		seq_printf(m, "# %s: CPU%s %*pbl\n", label, cpumask_weight(cpus) > 1 ? "s" : "",
			   cpumask_pr_args(cpus));
}

static void show_exposure(struct seq_file *m, const struct summary *summary)
{
	show_cpus(m, "Running beside a sibling that holds it", &summary->exposed);
	show_cpus(m, "Running beside a sibling that may hold it", &summary->maybe_exposed);
	if (cpumask_empty(&summary->exposed) && cpumask_empty(&summary->maybe_exposed))
		seq_puts(m, "# No running CPU has an idle or offline sibling that holds it.\n");
	seq_puts(m, "# That is one instant, in which the reader of this file is running too.\n");
}

void summary_show(struct seq_file *m, const struct summary *summary)
{
	seq_printf(m, "# Legacy IBRS is %s.\n", legacy_ibrs() ? "in use" : "not in use");
	if (legacy_ibrs())
		show_exposure(m, summary);
	show_cpus(m, "IBRS has drifted on or off", &summary->drifted);
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		seq_puts(m,
			 "# This is a virtual machine: only its host knows the real siblings.\n");

	if (legacy_ibrs() || !cpumask_empty(&summary->drifted))
		seq_puts(m, "# For a verdict, its cause and the fix, run: specctrl-top check\n");
	else
		seq_puts(m, "# For what else slows a process, run: specctrl-top check -p PID\n");
}
