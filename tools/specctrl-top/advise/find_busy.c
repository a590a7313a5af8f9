// SPDX-License-Identifier: GPL-2.0-only
/* What a running sibling holds: kernel-ibrs and guest-ibrs. */
#include "advise/findings.h"
#include "advise/fixes.h"
#include "lib/text.h"

static double held_ns(const struct report *report, int cpu, enum activity activity)
{
	const struct cpu_time *time = &report->account.cpus[cpu];

	return activity == ACTIVITY_GUEST ? time->guest.ibrs.min : time->kernel.min;
}

static int main_holder(const struct report *report, int cpu, enum activity activity)
{
	int most = report->machine->cpus[cpu].next_sibling;

	for_each_sibling(sibling, report->machine, cpu)
		if (held_ns(report, sibling, activity) > held_ns(report, most, activity))
			most = sibling;
	return most;
}

/* Returns NULL unless some victim surely reached the threshold beside @activity. */
static struct finding *find_beside(struct report *report, enum finding_id id,
				   enum activity activity)
{
	enum figure figure = activity == ACTIVITY_GUEST ? FIGURE_GUEST_IBRS : FIGURE_KERNEL_IBRS;
	struct finding *finding = NULL;

	for_each_cpu(cpu, &report->victims) {
		struct span ns;
		int sibling;

		if (victim_suffers(report, cpu, figure) != YES)
			continue;
		ns = victim_time(report, cpu, figure);
		sibling = main_holder(report, cpu, activity);
		finding = finding ?: report_add_finding(report, id, VERDICT_AT_RISK);
		cpuset_add(&finding->cpus, cpu);
		cpuset_add(&finding->siblings, sibling);
		if (finding->victim < 0 || ns.min > finding->ns.min) {
			finding->victim = cpu;
			finding->sibling = sibling;
			finding->ns = ns;
		}
	}
	return finding;
}

/* A kernel thread that is bound to its CPUs stays where it is, so its work has to move. */
static bool is_bound(const struct thread *thread)
{
	static const char *const prefixes[] = { "backlog_napi/", "cpuhp/",    "idle_inject/",
						"irq/",		 "irq_work/", "ksoftirqd/",
						"ktimers/",	 "kworker/",  "migration/",
						"rcuc/" };

	for_each_entry(prefix, prefixes)
		if (text_after(thread->comm, *prefix))
			return true;
	return false;
}

void find_kernel_ibrs(struct report *report)
{
	struct finding *finding = find_beside(report, FINDING_KERNEL_IBRS, ACTIVITY_KERNEL);
	const struct cpu_time *sibling;

	if (!finding)
		return;
	sibling = &report->account.cpus[finding->sibling];
	finding->present.mask = BIT(CAUSE_KERNEL_TIME);
	if (!sibling->thread_gone)
		add_move_fix(report, finding, is_bound(&sibling->thread) ? 0 : sibling->thread.tid);
	add_mitigation_fix(report, finding);
}

void find_guest_ibrs(struct report *report)
{
	struct finding *finding = find_beside(report, FINDING_GUEST_IBRS, ACTIVITY_GUEST);
	const struct guest_time *guest;

	if (!finding)
		return;
	guest = &report->account.cpus[finding->sibling].guest;
	finding->evidence = EVIDENCE_OBSERVED;
	finding->present.mask = BIT(CAUSE_GUEST_MITIGATION);

	if (guest->vcpu.tid && !guest->vcpu_gone) {
		add_move_fix(report, finding, guest->vcpu.tid);
		if (report->account.cpus[finding->victim].guest.vcpu.pid == guest->vcpu.pid)
			finding->present.mask |= BIT(CAUSE_SAME_GUEST);
		else
			add_advice(finding, FIX_WHOLE_CORES, false);
	}
	add_advice(finding, FIX_GUEST_IDLE, false);
	add_advice(finding, FIX_GUEST_MITIGATION, false);
}
