// SPDX-License-Identifier: GPL-2.0-only
/* offline-ibrs: a sibling that went offline, or was parked by nosmt, with legacy IBRS on. */
#include "account/exposure.h"
#include "advise/compose.h"
#include "advise/findings.h"
#include "advise/fixes.h"
#include "lib/text.h"

#define SMT_CONTROL "/sys/devices/system/cpu/smt/control"
#define ONLINE_FILE "/sys/devices/system/cpu/cpu%d/online"

/* Whether the holders, once online, would have a state that clears IBRS, as their victim has. */
static bool could_clear_online(const struct report *report, int victim)
{
	const struct account *interval = &report->account;
	const struct machine *machine = &interval->machine;

	/* A CPU that comes online keeps none of the victim's own limits, but the machine's hold. */
	for (int state = 0; state < machine->nr_states; state++)
		if (state_is_flagged(machine, state) == YES &&
		    machine->states[state].latency_us <= interval->dma.most_us &&
		    !(machine->boot[BOOT_STATES_OFF].number & BIT(state)))
			return machine->cpus[victim].has_cpuidle;
	return false;
}

static void offer_online(struct report *report, struct finding *finding, int victim)
{
	const struct machine *machine = &report->account.machine;
	struct fix fix = {
		.id = "online-sibling",
		.text = "Bring the sibling back online, where it can idle with IBRS off.",
		.command = say_for_each(report, &finding->holders, "echo 1 > " ONLINE_FILE),
		.price = "other work may run there unless you keep it off; security: SMT is on "
			 "again for that core",
		.undo = say_for_each(report, &finding->holders, "echo 0 > " ONLINE_FILE),
	};

	if (text_is(machine->smt_control, "off")) {
		fix.command = "echo on > " SMT_CONTROL;
		fix.undo = "echo off > " SMT_CONTROL;
	}
	if (text_is(machine->smt_control, "forceoff"))
		return;
	if (!could_clear_online(report, victim)) {
		if (machine->kernel.loads_modules == NO || machine->ibrs_off_module.loaded ||
		    !machine_driver_is(machine, "intel_idle") ||
		    report->account.dma.most_us < machine->states[1].latency_us)
			return;
		fix.text = "Bring the sibling back online, and have specctrl's ibrs_off module "
			   "clear IBRS while it idles.";
		fix.command = say(report, "%s; modprobe ibrs_off cpus=%s", fix.command,
				  say_list(report, &finding->holders));
		fix.undo = say(report, "rmmod ibrs_off; %s", fix.undo);
	}
	add_fix(finding, fix);
}

static void add_fixes(struct report *report, struct finding *finding, int victim)
{
	offer_online(report, finding, victim);
	if (report->account.machine.guest != YES &&
	    strstr(report->account.machine.smt_control, "off"))
		add_fix(finding, (struct fix){
					 .id = "firmware-smt-off",
					 .needs_reboot = true,
					 .text = "Turn Hyper-Threading off in the firmware's "
						 "setup, so that the siblings never start.",
					 .price = "SMT cannot be turned on again without a reboot",
					 .undo = "turn it on again there",
				 });
	add_fix(finding, (struct fix){
				 .id = "upgrade-kernel",
				 .needs_reboot = true,
				 .text = "Move to Linux 6.7, RHEL 9.4 or later, which clear IBRS "
					 "on a CPU that goes offline.",
				 .price = "a new kernel to qualify",
				 .undo = "boot the present kernel",
			 });
	add_mitigation_fix(report, finding);
}

void find_offline_ibrs(struct report *report)
{
	const struct account *interval = &report->account;
	struct cpuset victims = {}, holders = {};
	struct finding *finding;
	bool affected, hidden = false;
	int worst = -1;

	for_each_cpu(cpu, &report->victims) {
		struct cpuset its_holders = {};

		if (exposure_offline_holders(interval, cpu, &its_holders) != YES)
			continue;
		cpuset_add(&victims, cpu);
		cpuset_or(&holders, &its_holders);
		hidden |= interval->cpus[cpu].hidden_sibling != NO;
		if (worst < 0 ||
		    interval->cpus[cpu].exposed.min > interval->cpus[worst].exposed.min)
			worst = cpu;
	}
	if (worst < 0)
		return;

	affected = over_threshold(report, interval->cpus[worst].exposed) == YES;
	finding = add_finding(report, "offline-ibrs",
			      affected ? VERDICT_AFFECTED : VERDICT_AT_RISK);
	finding->cpus = victims;
	finding->holders = holders;
	finding->evidence = interval_evidence(interval, cpuset_first(&holders));
	if (interval->seconds)
		finding->share = interval->cpus[worst].exposed;
	finding->text = affected ? say(report,
				       "CPU %d ran beside an offline sibling that holds IBRS, for "
				       "%s of the time.",
				       worst, say_share(report, finding->share)) :
				   say(report, "%s went offline with IBRS on.",
				       say_cpus(report, &holders));
	finding->victim_text = affected ?
				       say_running(report, &victims, worst) :
				       say(report, "%s, whenever busy", say_cpus(report, &victims));
	finding->holder_text =
		say(report, "%s, offline with IBRS on%s", say_cpus(report, &holders),
		    hidden ? " (sysfs does not say which core an offline CPU is on)" : "");

	add_remark(&finding->causes, "offline-keeps-ibrs",
		   say(report, "This kernel leaves IBRS set on a CPU that goes offline%s.",
		       strstr(interval->machine.smt_control, "off") ?
			       ", as the siblings do when Linux turns SMT off (nosmt)" :
			       ""));
	add_fixes(report, finding, worst);
}
