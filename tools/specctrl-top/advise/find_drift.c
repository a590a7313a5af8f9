// SPDX-License-Identifier: GPL-2.0-only
/* msr-drift: a register that differs from the kernel's cached value. */
#include <inttypes.h>

#include "advise/compose.h"
#include "advise/findings.h"
#include "model/spec_ctrl.h"

static bool has_drifted(const struct report *report, int cpu)
{
	const struct reading *reading = &report->account.cpus[cpu].last.hardware;

	return cpuset_has(&report->account.machine.online, cpu) && reading->taken &&
	       reading->drifted;
}

static const char *say_bits(struct report *report, uint64_t bits, const char *how)
{
	char names[96];

	spec_ctrl_names(names, sizeof(names), bits);
	return bits ? say(report, "%s %s", names, how) : NULL;
}

static void describe(struct report *report, struct finding *finding, const struct reading *reading)
{
	uint64_t set = reading->drifted & reading->value, lost = reading->drifted & ~reading->value;
	const char *holders = say_cpus(report, &finding->holders);
	const char *what = say_joined(report, say_bits(report, set, "set"), " and ",
				      say_bits(report, lost, "clear"));

	finding->evidence = EVIDENCE_HARDWARE;
	finding->text = say(report, "%s: the register has %s against the kernel's will, %s.",
			    holders, what,
			    set ? "which slows the core" : "so a mitigation is lost");
	finding->holder_text = say(report, "%s, reading %#" PRIx64 " as of %.1f s ago", holders,
				   reading->value, finding->age);
	if (set)
		add_remark(&finding->causes, "drifted-on",
			   "Something set it behind the kernel's back, as a guest's value leaking "
			   "into the host does; the kernel skips writes that match its cache, so "
			   "it stays.");
	if (lost)
		add_remark(&finding->causes, "drifted-off",
			   "Something cleared it behind the kernel's back: a hypervisor, the "
			   "firmware, or a write to /dev/cpu/N/msr.");

	add_fix(finding, (struct fix){
				 .id = "rewrite-msr",
				 .text = "Write the kernel's own value back. If the drift returns, "
					 "update the kernel or hypervisor.",
				 .command = say_for_each(report, &finding->holders,
							 say(report, "wrmsr -p %%d %#x %#" PRIx64,
							     MSR_SPEC_CTRL,
							     reading->value ^ reading->drifted)),
				 .price = "one interrupt on each CPU; it needs msr-tools and "
					  "modprobe msr, and taints the kernel",
				 .undo = "none is needed: this is the value that the kernel "
					 "believes is there",
			 });
}

static enum verdict verdict_of(const struct reading *reading)
{
	if (!(reading->drifted & SPEC_CTRL_IBRS))
		return VERDICT_CLEAR;
	return reading->value & SPEC_CTRL_IBRS ? VERDICT_AFFECTED : VERDICT_AT_RISK;
}

/* Takes out of @drifted every CPU whose register reads as its first one's does. */
static void add_like_first(struct report *report, struct cpuset *drifted)
{
	const struct account *interval = &report->account;
	const struct reading *first = &interval->cpus[cpuset_first(drifted)].last.hardware;
	struct finding *finding = add_finding(report, "msr-drift", verdict_of(first));
	int worst = -1;

	for_each_cpu(cpu, drifted) {
		const struct reading *reading = &interval->cpus[cpu].last.hardware;

		if (reading->value != first->value || reading->drifted != first->drifted)
			continue;
		cpuset_add(&finding->holders, cpu);
		finding->age = fmax(finding->age, (double)reading->age_ns / NSEC_PER_SEC);
	}
	cpuset_remove(drifted, &finding->holders);

	finding->cpus = finding->holders;
	if (first->drifted & first->value) {
		machine_add_siblings(&interval->machine, &finding->cpus);
		cpuset_and(&finding->cpus, &report->victims);
	}
	for_each_cpu(cpu, &finding->cpus)
		if (worst < 0 || interval->cpus[cpu].busy > interval->cpus[worst].busy)
			worst = cpu;
	if (worst >= 0) {
		finding->victim_text = say_running(report, &finding->cpus, worst);
		if (finding->verdict == VERDICT_AFFECTED)
			finding->share = interval->cpus[worst].exposed;
	}
	describe(report, finding, first);
}

void find_drift(struct report *report)
{
	struct cpuset drifted = {};

	for_each_cpu(cpu, &report->shown)
		if (has_drifted(report, cpu))
			cpuset_add(&drifted, cpu);
	while (!cpuset_empty(&drifted))
		add_like_first(report, &drifted);
}
