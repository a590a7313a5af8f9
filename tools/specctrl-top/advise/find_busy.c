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
	enum measure measure = activity == ACTIVITY_GUEST ? MEASURE_GUEST_IBRS :
							    MEASURE_KERNEL_IBRS;
	struct finding *finding = NULL;

	for_each_cpu(cpu, &report->victims) {
		struct span ns;
		int holder;

		if (victim_suffers(report, cpu, measure) != YES)
			continue;
		ns = victim_time(report, cpu, measure);
		holder = main_holder(report, cpu, activity);
		finding = finding ?: report_add_finding(report, id, VERDICT_AT_RISK);
		cpuset_add(&finding->cpus, cpu);
		cpuset_add(&finding->holders, holder);
		if (finding->victim < 0 || ns.min > finding->ns.min) {
			finding->victim = cpu;
			finding->holder = holder;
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
	const struct cpu_time *holder;

	if (!finding)
		return;
	holder = &report->account.cpus[finding->holder];
	finding->present.mask = BIT(CAUSE_KERNEL_TIME);
	if (!holder->thread_gone)
		add_move_fix(report, finding, is_bound(&holder->thread) ? 0 : holder->thread.tid);
	add_mitigation_fix(report, finding);
}

void find_guest_ibrs(struct report *report)
{
	struct finding *finding = find_beside(report, FINDING_GUEST_IBRS, ACTIVITY_GUEST);
	const struct guest_time *guest;

	if (!finding)
		return;
	guest = &report->account.cpus[finding->holder].guest;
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
