// SPDX-License-Identifier: GPL-2.0-only
#include "advise/neighbour_fixes.h"

#include "advise/fixes.h"
#include "advise/move_fixes.h"

static const struct placements *placements_of(const struct report *report)
{
	return &report->workload->time->placements;
}

static const struct actor *worst_actor(const struct report *report, const struct finding *finding)
{
	const struct workload_report *workload = report->workload;

	return finding->contention.worst->actor ?:
		       workload->threads.count	? workload->threads.list[0].actor :
						  NULL;
}

static bool limits(const struct quota *quota, const struct actor *actor)
{
	return actor && *actor->cgroup && cgroup_is_under(actor->cgroup, quota->cgroup);
}

static const struct quota *find_quota(const struct report *report, const struct actor *actor)
{
	return actor ? placements_tightest_quota(placements_of(report), actor) : NULL;
}

/* Each thread that was held back could have used one more CPU for that time, and no more. */
static double cpus_wanted(const struct report *report, const struct quota *quota)
{
	const struct workload_report *workload = report->workload;
	enum figure held = workload->time->throttling_unknown ? FIGURE_WAITED : FIGURE_THROTTLED;
	double ns = workload->all->sums.ns[held].max;

	for (size_t i = 0; i < workload->threads.count; i++)
		if (!limits(quota, workload->threads.list[i].actor))
			ns -= workload->threads.list[i].sums.ns[held].max;
	return quota_cpus(quota) + ns / report->account.ns;
}

/* The least of the quotas on the way to the root applies, so each that is too low is raised. */
static void offer_quota(const struct report *report, struct finding *finding)
{
	const struct placements *placements = placements_of(report);
	/* A tenth more, as a quota that is only just enough is still reached now and then. */
	double cpus = ceil(1.1 * cpus_wanted(report, finding->contention.quota));
	struct fix fix = { FIX_RAISE_CPU_MAX };

	cpus = fmax(fmin(cpus, cpuset_count(&report->machine->online)),
		    floor(quota_cpus(finding->contention.quota)) + 1);
	for_each_quota(quota, placements)
		if (limits(quota, worst_actor(report, finding)) && quota_cpus(quota) < cpus &&
		    fix.nr_steps < MAX_STEPS)
			fix_add_step(&fix, SETTING_CPU_MAX, (int)(quota - placements->quotas),
				     (long)(cpus * (double)quota->period_us), quota->quota_us);
	finding->present.mask |= BIT(CAUSE_CPU_MAX);
	finding_add_fix(finding, &fix);
}

void add_throttling_fixes(const struct report *report, struct finding *finding)
{
	bool read = false, limited = false;

	for_each_quota(quota, placements_of(report)) {
		read |= limits(quota, worst_actor(report, finding));
		limited |= limits(quota, worst_actor(report, finding)) && quota->quota_us;
	}
	finding->over = read && !limited;
	finding->contention.quota = find_quota(report, worst_actor(report, finding));
	if (finding->contention.quota) {
		offer_quota(report, finding);
	} else if (!finding->over) {
		finding->present.mask |= BIT(CAUSE_CPU_MAX);
		add_advice(finding, FIX_RAISE_CPU_MAX, false);
	}
}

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

void add_waiting_fixes(const struct report *report, struct finding *finding)
{
	add_move_fixes(report, finding);

	/* Where throttling cannot be told from other waiting, a quota may be what it is. */
	if (report->workload->time->throttling_unknown)
		finding->contention.quota = find_quota(report, worst_actor(report, finding));
	if (finding->contention.quota && !finding->over)
		offer_quota(report, finding);
}

/* No move can help a thread whose budget is the same on every CPU. */
void add_rt_budget_fixes(const struct report *report, struct finding *finding)
{
}

/* A stall that a budget or an interrupt caused has a finding of its own, which has the fixes. */
void add_stall_fixes(const struct report *report, struct finding *finding)
{
	const struct stall *stall = finding->contention.worst->worst_stall;
	const struct thread_table *table = &report->workload->time->times;

	if (!stall || !actor_is_of(table_actor(table, stall_main_actor(&stall->behind)),
				   BUDGET_KINDS | BIT(ACTOR_IRQ)))
		add_move_fixes(report, finding);
}
