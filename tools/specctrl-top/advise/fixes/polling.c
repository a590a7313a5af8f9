// SPDX-License-Identifier: GPL-2.0-only
/* Letting a sibling that polls sleep instead. */
#include "advise/fixes/offer.h"

/* One command serves the siblings that are set up as the worst one is. */
static struct cpuset holders_alike(const struct report *report, const struct finding *finding)
{
	const struct cpu *cpus = report->machine->cpus, *worst = &cpus[finding->sibling];
	struct cpuset alike = {};

	for_each_cpu(cpu, &finding->siblings)
		if (report_is_online(report, cpu) && cpus[cpu].disabled == worst->disabled &&
		    cpus[cpu].resume_latency_us == worst->resume_latency_us)
			cpuset_add(&alike, cpu);
	return alike;
}

static void offer_sleep(const struct report *report, struct finding *finding, struct fix *fix)
{
	const struct machine *machine = report->machine;
	struct fix trial = *fix;

	if (!fix->needs_reboot && !fix_stops_polling(fix, report->idle, finding->sibling))
		return;
	if (machine->mode == MODE_IBRS && kernel_ibrs_slows(machine) != NO &&
	    !fix_works(&trial, report->idle, finding->sibling, 0))
		fix->ibrs_sibling = 1 + finding->sibling;
	finding_add_fix(finding, fix);
}

/* Lets the siblings into the first state after POLL, and keeps them out of POLL. */
static void add_poll_state_steps(const struct report *report, struct finding *finding,
				 struct fix *fix)
{
	const struct cpu *limits = &report->machine->cpus[finding->sibling];
	long latency_us = MAX(report->machine->states[1].latency_us, C1_LATENCY_US);
	struct allowed allowed = idle_allowed(report->idle, finding->sibling);
	unsigned int *causes = &finding->present.mask;

	if (!(allowed.surely & ~BIT(0))) {
		if (limits->disabled & BIT(1)) {
			*causes |= BIT(CAUSE_STATE_DISABLED);
			fix_add_step(fix, SETTING_STATE_DISABLED, 1, false, true);
		}
		if (limits->resume_latency_us != LATENCY_UNKNOWN &&
		    limits->resume_latency_us < latency_us) {
			*causes |= BIT(CAUSE_RESUME_LATENCY);
			fix_add_step(fix, SETTING_RESUME_LATENCY, 0, latency_us,
				     limits->resume_latency_us);
		}
		if (report->idle->dma_most_us < latency_us)
			*causes |= BIT(CAUSE_DMA_LATENCY);
	}
	*causes = *causes ?: BIT(CAUSE_POLL_STATE);
	if (!(limits->disabled & BIT(0)))
		fix_add_step(fix, SETTING_STATE_DISABLED, 0, true, false);

	/* Some governors heed a disabled POLL under any limit, which spares the other CPUs. */
	if (*causes & BIT(CAUSE_DMA_LATENCY) &&
	    !fix_stops_polling(fix, report->idle, finding->sibling))
		fix_add_step(fix, SETTING_DMA_LATENCY, 0, latency_us, report->idle->dma_most_us);
	offer_sleep(report, finding, fix);
}

void add_polling_fixes(const struct report *report, struct finding *finding)
{
	const struct machine *machine = report->machine;
	struct fix fix = { FIX_STOP_POLLING };

	if (finding->sibling < 0)
		return;
	fix.cpus = holders_alike(report, finding);
	if (idle_state_polls(machine, STATE_DEFAULT)) {
		finding->present.mask = BIT(CAUSE_IDLE_POLL);
		fix_add_step(&fix, SETTING_BOOT_REMOVE, BIT(BOOT_IDLE), 0, 0);
		offer_sleep(report, finding, &fix);
	} else if (!report_is_online(report, finding->sibling) ||
		   !(idle_allowed(report->idle, finding->sibling).possibly & BIT(0))) {
		finding->over = true;
	} else if (machine->nr_states > 1) {
		add_poll_state_steps(report, finding, &fix);
	}
}
