// SPDX-License-Identifier: GPL-2.0-only
#include "model/shared_cores.h"

static enum answer is_notable(const struct report *report, struct span ns)
{
	double notable_ns = round(NOISY * report->account.ns);

	if (!report->account.ns)
		return UNKNOWN;
	return ns.min >= notable_ns ? YES : ns.max < notable_ns ? NO : UNKNOWN;
}

enum answer cpu_is_shared(const struct report *report, int cpu)
{
	return is_notable(report, report->account.cpus[cpu].shared);
}

enum answer any_core_is_shared(const struct report *report)
{
	enum answer any = machine_may_hide_siblings(report->machine) ? UNKNOWN : NO;

	for_each_cpu(cpu, &report->victims) {
		if (cpu_is_shared(report, cpu) == YES)
			return YES;
		if (cpu_is_shared(report, cpu) == UNKNOWN)
			any = UNKNOWN;
	}
	return any;
}

struct shared_cores find_shared_cores(const struct report *report, bool with_polling)
{
	const struct cpu_time *cpus = report->account.cpus;
	struct shared_cores found = {};
	struct cpuset counted = {};

	for_each_cpu(cpu, &report->victims) {
		struct span ns = with_polling ? cpus[cpu].shared : cpus[cpu].beside_busy;

		if (is_notable(report, ns) != YES)
			continue;
		found.count += !cpuset_has(&counted, cpu);
		for_each_sibling(sibling, report->machine, cpu)
			cpuset_add(&counted, sibling);
		if (ns.min > found.ns.min) {
			found.cpu = cpu;
			found.ns = ns;
		}
	}
	if (!found.count)
		return found;
	found.sibling = report->machine->cpus[found.cpu].next_sibling;
	for_each_sibling(sibling, report->machine, found.cpu)
		if (cpus[sibling].busy.min > cpus[found.sibling].busy.min)
			found.sibling = sibling;
	return found;
}
