// SPDX-License-Identifier: GPL-2.0-only
/* Where no finding gives the verdict: what keeps it from being clear, or else why it is. */
#include "advise/findings.h"
#include "lib/text.h"
#include "model/history.h"

/* A machine that is free to sleep deeply spends far less of its idle time in shallow states. */
#define SUSPECT_SHARE_SINCE_BOOT 0.5

static bool give(struct report *report, enum reason_id id, int cpu, struct span ns,
		 unsigned int states)
{
	report->reason = (struct reason){ id, cpu, ns, states };
	return true;
}

static bool doubt_about_sibling(struct report *report, int sibling)
{
	const struct idle_model *idle = report->idle;
	struct allowed allowed = idle_allowed(idle, sibling);
	unsigned int doubtful = idle_states_where(idle, sibling, UNKNOWN) & allowed.possibly;
	enum reason_id id = REASON_LIMIT_UNREAD;

	if (idle_can_clear(idle, sibling) != UNKNOWN)
		return false;
	if (*report->machine->gaps)
		id = REASON_FILES_MISSING;
	else if (report->machine->cpus[sibling].unsaved)
		id = REASON_CPUS_UNSAVED;
	else if (doubtful)
		id = REASON_FAMILY_UNKNOWN;
	else if (idle->dma_least_us == idle->dma_most_us)
		id = REASON_GOVERNOR_UNKNOWN;
	else if (!report->machine->live)
		id = REASON_LIMIT_UNSAVED;
	return give(report, id, sibling, SPAN_NONE, doubtful);
}

/* The first of a core's CPUs that came or went, or -1. */
static int hotplugged(const struct report *report, int cpu)
{
	const struct account *account = &report->account;

	if (account->cpus[cpu].busy.min != account->cpus[cpu].busy.max)
		return cpu;
	for_each_sibling(sibling, report->machine, cpu)
		if (account->cpus[sibling].busy.min != account->cpus[sibling].busy.max)
			return sibling;
	return -1;
}

static bool doubt_about_cpu(struct report *report, int cpu)
{
	struct span exposed = victim_time(report, cpu, FIGURE_EXPOSED);
	bool online = report_is_online(report, cpu);

	if (online && core_is_unknown(report->machine, cpu))
		return give(report,
			    report->machine->cpus[cpu].unsaved ? REASON_CPUS_UNSAVED :
								 REASON_PAIRING_UNKNOWN,
			    cpu, exposed, 0);
	if (victim_suffers(report, cpu, FIGURE_EXPOSED) == UNKNOWN && hotplugged(report, cpu) >= 0)
		return give(report, REASON_HOTPLUG, hotplugged(report, cpu), exposed, 0);
	if (online && account_offline_ibrs_siblings(&report->account, cpu, NULL) == UNKNOWN)
		return give(report, REASON_OFFLINE_UNKNOWN, cpu, exposed, 0);

	/* What is not known of a sibling says more than the bounds that follow from it. */
	for_each_sibling(sibling, report->machine, cpu)
		if (online && report_is_online(report, sibling) &&
		    doubt_about_sibling(report, sibling))
			return true;
	return victim_suffers(report, cpu, FIGURE_EXPOSED) == UNKNOWN &&
	       give(report, REASON_BOUNDS, cpu, exposed, 0);
}

/* A workload may have been exposed on a CPU that was then ejected, and so is no victim. */
static bool doubt_about_ejected(struct report *report)
{
	const struct workload_report *workload = report->workload;
	struct cpuset ejected;

	if (!workload || workload->suffers[FIGURE_EXPOSED] == NO)
		return false;
	ejected = workload->time->times.allowed;
	cpuset_remove(&ejected, &report->machine->present);
	return !cpuset_empty(&ejected) && give(report, REASON_HOTPLUG, cpuset_first(&ejected),
					       workload->all->sums.ns[FIGURE_EXPOSED], 0);
}

static bool doubt_about_guests(struct report *report, int cpu)
{
	struct span beside = victim_time(report, cpu, FIGURE_GUEST_IBRS);
	enum reason_id id = REASON_GUEST_BOUNDS;

	for_each_sibling(sibling, report->machine, cpu) {
		const struct guest_time *guest = &report->account.cpus[sibling].guest;

		if (guest->unsampled || guest->ns.min != guest->ns.max)
			id = REASON_GUEST_UNSAMPLED;
	}
	return victim_suffers(report, cpu, FIGURE_GUEST_IBRS) == UNKNOWN &&
	       give(report, id, cpu, beside, 0);
}

/*
 * The settings that were saved bar nothing, but the idle time since boot says that something did.
 */
static bool doubt_since_boot(struct report *report, int cpu)
{
	if (report->machine->dma.limit_us != LATENCY_UNKNOWN)
		return false;
	for_each_sibling(sibling, report->machine, cpu)
		if (report_is_online(report, sibling) &&
		    idle_share_held_since_boot(report->idle, sibling) >= SUSPECT_SHARE_SINCE_BOOT)
			return give(report, REASON_HELD_SINCE_BOOT, sibling, SPAN_NONE, 0);
	return false;
}

/*
 * Each CPU's own settings leave no doubt. These are the signs that they are not the whole history.
 */
static bool doubt_about_machine(struct report *report)
{
	const struct machine *machine = report->machine;

	if (text_is(machine->saved_verdict, "affected") ||
	    text_is(machine->saved_verdict, "at-risk"))
		return give(report, REASON_SAVED_VERDICT, -1, SPAN_NONE, 0);
	if (machine->mode != MODE_IBRS)
		return false;
	if (machine->cpus_unlisted && !smt_is_absent(machine))
		return give(report, REASON_CPUS_UNLISTED, -1, SPAN_NONE, 0);
	for_each_cpu(cpu, &report->victims)
		if (doubt_since_boot(report, cpu))
			return true;
	return false;
}

bool find_doubt(struct report *report)
{
	const struct machine *machine = report->machine;
	bool legacy = machine->mode == MODE_IBRS;

	if (machine->mode == MODE_UNKNOWN)
		return give(report, REASON_MODE_UNKNOWN, -1, SPAN_NONE, 0);
	if (legacy && cpuset_empty(&report->victims))
		return give(report, report->workload ? REASON_NO_THREADS : REASON_NO_CPUS, -1,
			    SPAN_NONE, 0);
	if (legacy && machine->guest == YES)
		return give(report, REASON_IN_GUEST, -1, SPAN_NONE, 0);

	for_each_cpu(cpu, &report->victims) {
		struct span exposed = victim_time(report, cpu, FIGURE_EXPOSED);

		if (!victim_may_be_doubted(report, cpu))
			continue;
		/* The mode can be switched at run time on old distributions. */
		if (legacy ? doubt_about_cpu(report, cpu) :
			     victim_suffers(report, cpu, FIGURE_EXPOSED) == UNKNOWN &&
				     give(report, REASON_BOUNDS, cpu, exposed, 0))
			return true;
	}
	for_each_cpu(cpu, &report->victims)
		if (doubt_about_guests(report, cpu))
			return true;
	if (legacy && report->history && report->history->gaps_hide_too_much)
		return give(report, REASON_BOUNDS, -1, SPAN_NONE, 0);
	return (legacy && doubt_about_ejected(report)) || doubt_about_machine(report);
}

void find_why_clear(struct report *report)
{
	struct span most = SPAN_NONE;
	unsigned int clearing = 0;

	if (report->machine->mode != MODE_IBRS) {
		give(report, REASON_NOT_LEGACY, -1, most, 0);
		return;
	}
	for_each_cpu(cpu, &report->victims) {
		most.max = fmax(most.max, victim_time(report, cpu, FIGURE_EXPOSED).max);
		for_each_sibling(sibling, report->machine, cpu)
			if (report_is_online(report, sibling))
				clearing |= idle_states_where(report->idle, sibling, NO) &
					    idle_allowed(report->idle, sibling).surely;
	}
	give(report, clearing ? REASON_STATES_CLEAR : REASON_NO_SIBLING, -1, most, clearing);
}
