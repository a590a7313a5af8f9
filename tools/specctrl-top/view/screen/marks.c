// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/marks.h"

static bool is_holder(const struct report *report, int cpu, enum finding_id id)
{
	for (size_t i = 0; i < report->nr_findings; i++)
		if (report->findings[i]->id == id &&
		    cpuset_has(&report->findings[i]->siblings, cpu))
			return true;
	return false;
}

static bool has_drifted(const struct report *report, int cpu)
{
	const struct reading *reading = &report->account.cpus[cpu].hardware;

	return report_is_online(report, cpu) && reading->taken && reading->drifted;
}

static bool holds_in_kernel(const struct report *report, int cpu)
{
	return is_holder(report, cpu, FINDING_KERNEL_IBRS);
}

static bool holds_in_guest(const struct report *report, int cpu)
{
	return is_holder(report, cpu, FINDING_GUEST_IBRS);
}

static bool runs_guest(const struct report *report, int cpu)
{
	return report->account.cpus[cpu].guest.ns.min > 0 && !holds_in_guest(report, cpu);
}

static bool is_offline(const struct report *report, int cpu)
{
	return !report_is_online(report, cpu);
}

static bool is_isolated(const struct report *report, int cpu)
{
	return cpuset_has(&report->machine->isolated, cpu);
}

const struct mark marks[] = {
	{ 'D', STYLE_HARM, "drift", "the register differs from the kernel's value", has_drifted },
	{ 'G', STYLE_RISK, "guest IBRS", "runs a KVM guest that sets IBRS, beside a busy sibling",
	  holds_in_guest },
	{ 'K', STYLE_RISK, "kernel", "busy in the kernel, where IBRS is on, beside a busy sibling",
	  holds_in_kernel },
	{ 'o', STYLE_ACCENT, "offline", "taken offline, or never started", is_offline },
	{ 'g', STYLE_ACCENT, "guest", "runs a KVM guest, and is not known to slow a sibling by it",
	  runs_guest },
	{ 'i', STYLE_ACCENT, "isolated", "named by isolcpus= or nohz_full=", is_isolated },
};

const int nr_marks = ARRAY_SIZE(marks);

unsigned int marks_of(const struct report *report, int cpu)
{
	unsigned int mask = 0;

	for (int i = 0; i < nr_marks; i++)
		if (marks[i].applies(report, cpu))
			mask |= BIT(i);
	return mask;
}

void marks_draw(struct pen *pen, unsigned int mask)
{
	for (int i = 0; i < nr_marks; i++)
		if (mask & BIT(i))
			pen_print(pen, marks[i].style, "%c", marks[i].letter);
}

void marks_explain(struct pen *pen, unsigned int mask)
{
	for (int i = 0; i < nr_marks; i++) {
		if (!(mask & BIT(i)))
			continue;
		marks_draw(pen, BIT(i));
		pen_print(pen, STYLE_FAINT, " %s  ", marks[i].name);
	}
}
