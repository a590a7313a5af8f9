// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/sharing_text.h"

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
	enum answer any = report->machine->guest == YES ? UNKNOWN : NO;

	for_each_cpu(cpu, &report->victims) {
		if (cpu_is_shared(report, cpu) == YES)
			return YES;
		if (cpu_is_shared(report, cpu) == UNKNOWN)
			any = UNKNOWN;
	}
	return any;
}

struct shared_cores {
	int count;
	int cpu, sibling; /* of the worst */
	struct span ns;
};

static struct shared_cores find_shared(const struct report *report, bool with_polling)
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

static const char *say_cpu(const struct report *report, int cpu)
{
	const struct thread *thread = &report->account.cpus[cpu].thread;

	if (!thread->tid)
		return say("CPU %d", cpu);
	return say("%s (pid %d) on CPU %d", thread->comm, thread->pid, cpu);
}

static const char *say_shared(const struct report *report, struct shared_cores found)
{
	bool polled = report->account.cpus[found.cpu].beside_busy.max < found.ns.min / 2;
	const char *text = say("%s shared a core with %s for %s of the time.",
			       say_cpu(report, found.cpu),
			       polled ? say("CPU %d, which polled while idle,", found.sibling) :
					say_cpu(report, found.sibling),
			       say_share(report, found.ns));

	if (found.count == 1)
		return text;
	return say("%s %d more core%s shared for %.0f%% or more.", text, found.count - 1,
		   found.count == 2 ? " was" : "s were", 100 * NOISY);
}

const char *sharing_text(const struct report *report)
{
	struct shared_cores found = find_shared(report, true);

	if (found.count)
		return say_shared(report, found);
	if (report->machine->guest == YES)
		return "No core is seen to be shared, but the hypervisor may hide the real "
		       "siblings.";
	return say("No core %s shared for %.0f%% of the time.",
		   any_core_is_shared(report) == NO ? "was" : "is known to have been", 100 * NOISY);
}

const char *busy_siblings_text(const struct report *report)
{
	struct shared_cores found = find_shared(report, false);

	return found.count ? say_shared(report, found) : NULL;
}
