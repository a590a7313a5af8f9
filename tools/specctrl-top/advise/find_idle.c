// SPDX-License-Identifier: GPL-2.0-only
/* idle-ibrs: a sibling that idled with legacy IBRS on, or that has no other way to idle. */
#include <stdlib.h>

#include "advise/course.h"
#include "advise/findings.h"
#include "advise/idle_fixes.h"

/* Less than this share of an epoch, spent in some states, is not worth a cause. */
#define NOTABLE_SHARE 0.01

/* Nor is a state, or an epoch that is over, with less than this share of the exposure. */
#define NOTABLE_EXPOSURE 0.1

/* What one sibling did to one victim, in some epochs. */
struct tally {
	const struct epoch *epoch; /* the one that describes them */
	struct obstacles obstacles;
	double ns, exposed_ns, polled_ns, held_ns;
	unsigned int states;
	enum evidence evidence;
};

/* Returns the least time for which the worst of the victim's idle siblings exposed it. */
static double exposed_by_worst(const struct epoch *epoch, int victim)
{
	double most_ns = 0;

	for_each_sibling(sibling, &epoch->machine, victim) {
		double ns = 0;

		for_each_row_of(row, epoch, victim)
			if (row->sibling == sibling && row->activity == ACTIVITY_IDLE)
				ns += row_held(row).min;
		most_ns = greater(most_ns, ns);
	}
	return most_ns;
}

static void count_epoch(struct tally *tally, const struct epoch *epoch, int victim, int sibling)
{
	double all_ns = exposed_by_worst(epoch, victim);

	tally->ns += epoch->ns;
	tally->polled_ns += epoch->cpus[sibling].polled_ns;
	tally->held_ns += epoch->cpus[sibling].held_ns;
	for_each_row_of(row, epoch, victim) {
		if (row->sibling != sibling || row->activity != ACTIVITY_IDLE ||
		    row->ibrs.on != YES || !row->ns.min)
			continue;
		tally->exposed_ns += row->ns.min;
		if (row->ns.min < NOTABLE_EXPOSURE * all_ns)
			continue;
		tally->states |= row->states;
		tally->evidence = MIN(tally->evidence, row->ibrs.evidence);
	}
}

static struct tally start_tally(const struct epoch *epoch, int sibling)
{
	return (struct tally){ epoch, obstacles_of(&epoch->idle, sibling),
			       .evidence = EVIDENCE_HARDWARE };
}

/*
 * Splits the account: @now takes the epochs in which the sibling had the obstacles that it has at
 * the end, and @past the one of the others with the most exposure.
 */
static void tally_epochs(const struct report *report, int victim, int sibling, struct tally *now,
			 struct tally *past)
{
	const struct account *account = &report->account;
	bool online = report_is_online(report, sibling);

	*now = start_tally(account_now(account), sibling);
	*past = (struct tally){ account_now(account) };
	for (size_t i = 0; i < account->nr_epochs; i++) {
		const struct epoch *epoch = account->epochs[i];
		struct tally tally;

		if (!cpuset_has(&epoch->machine.online, sibling) ||
		    victim >= epoch->machine.nr_cpus)
			continue;
		tally = start_tally(epoch, sibling);
		if (online && obstacles_equal(&tally.obstacles, &now->obstacles)) {
			count_epoch(now, epoch, victim, sibling);
			continue;
		}
		count_epoch(&tally, epoch, victim, sibling);
		if (tally.exposed_ns > past->exposed_ns)
			*past = tally;
	}
}

/* The settings that bar the sibling, and what the governor did within what they allow. */
static struct causes causes_in(const struct tally *tally, int sibling)
{
	struct causes causes = { tally->obstacles.causes, &tally->epoch->idle, tally->obstacles };
	bool may_sleep = idle_allowed(causes.idle, sibling).surely & ~BIT(0);
	double polled_ns = may_sleep ? tally->polled_ns : 0, notable_ns = NOTABLE_SHARE * tally->ns;

	if (polled_ns && polled_ns >= notable_ns)
		causes.mask |= BIT(CAUSE_POLL_STATE);
	if (tally->obstacles.can_clear == YES &&
	    (!causes.mask || tally->held_ns - polled_ns >= notable_ns))
		causes.mask |= BIT(CAUSE_SHORT_SLEEPS);
	return causes;
}

/* Returns false if this sibling is not to blame. */
static bool describe_pair(const struct report *report, int victim, int sibling,
			  struct finding *finding)
{
	bool affected = finding->verdict == VERDICT_AFFECTED;
	const struct tally *top_thread;
	struct tally now, past;

	tally_epochs(report, victim, sibling, &now, &past);
	if (affected && !now.exposed_ns && !past.exposed_ns)
		return false;

	/* Unless a setting still bars it, it is over once the present epochs show little of it. */
	finding->over = past.exposed_ns &&
			(!report_is_online(report, sibling) ||
			 (now.obstacles.can_clear != NO &&
			  (!now.exposed_ns || now.exposed_ns < report->threshold * now.ns)));
	if (!finding->over)
		finding->present = causes_in(&now, sibling);
	if (affected && past.exposed_ns && past.exposed_ns >= NOTABLE_EXPOSURE * now.exposed_ns) {
		finding->gone = causes_in(&past, sibling);
		finding->gone.mask &= ~finding->present.mask;
	}

	top_thread = past.exposed_ns > now.exposed_ns ? &past : &now;
	finding->states_of = affected ? top_thread->epoch->idle.machine : report->idle->machine;
	finding->states = affected ? top_thread->states : now.obstacles.holding;
	finding->evidence = affected && top_thread->states ?
				    top_thread->evidence :
				    account_evidence(&report->account, sibling);
	return true;
}

static struct finding *find_alike(const struct report *report, const struct finding *pair)
{
	for (size_t i = 0; i < report->nr_findings; i++) {
		struct finding *finding = report->findings[i];

		if (finding->id == FINDING_IDLE_IBRS && finding->over == pair->over &&
		    finding->present.mask == pair->present.mask &&
		    (pair->verdict == VERDICT_AT_RISK || finding->gone.mask == pair->gone.mask) &&
		    obstacles_equal(&finding->present.obstacles, &pair->present.obstacles))
			return finding;
	}
	return NULL;
}

/* Like cores make one finding. */
static void add_pair(struct report *report, int victim, int sibling, enum verdict verdict)
{
	struct finding pair = { FINDING_IDLE_IBRS, verdict, .victim = victim, .sibling = sibling };
	struct finding *finding;

	if (!describe_pair(report, victim, sibling, &pair))
		return;
	pair.ns = report->account.ns ? victim_time(report, victim, FIGURE_IDLE_IBRS) :
				       span_exactly(NAN);
	finding = find_alike(report, &pair);
	if (!finding) {
		finding = report_add_finding(report, FINDING_IDLE_IBRS, verdict);
		*finding = pair;
	}
	/* A CPU that is only at risk is left out of a finding whose CPUs are affected. */
	if (finding->verdict != verdict)
		return;

	cpuset_add(&finding->cpus, victim);
	cpuset_add(&finding->siblings, sibling);
	finding->evidence = MIN(finding->evidence, pair.evidence);
	if (finding->states_of == pair.states_of)
		finding->states |= pair.states;
	if (pair.ns.min > finding->ns.min) {
		finding->victim = victim;
		finding->sibling = sibling;
		finding->ns = pair.ns;
		finding->present = pair.present;
		finding->gone = pair.gone;
	}
}

/*
 * A saved lscpu shows that every CPU has a sibling, but not which. If none of the CPUs in question
 * can clear IBRS, that does not matter.
 */
static void add_unknown_pairs(struct report *report)
{
	const struct machine *machine = report->machine;
	struct cpuset unpaired = {}, victims;

	if (machine->threads_per_core < 2 || !cpuset_equal(&machine->online, &machine->present))
		return;
	for_each_cpu(cpu, &machine->online) {
		if (!core_is_unknown(machine, cpu))
			continue;
		if (idle_can_clear(report->idle, cpu) != NO)
			return;
		cpuset_add(&unpaired, cpu);
	}
	victims = unpaired;
	cpuset_and(&victims, &report->victims);
	if (cpuset_empty(&victims))
		return;
	for_each_cpu(cpu, &unpaired)
		add_pair(report, cpuset_has(&victims, cpu) ? cpu : cpuset_first(&victims), cpu,
			 VERDICT_AT_RISK);
}

/*
 * A setting that has been put back cannot be changed now, and an undo would bring it back. But
 * whoever asks for a limit can be told not to, and the other fixes make the cause harmless.
 */
static bool helps_next_time(const struct fix *fix, const struct machine *then)
{
	const struct step *state = fix_step(fix, SETTING_STATE_DISABLED);

	if (fix_step(fix, SETTING_DMA_LATENCY) && machine_tuned_limit(then) != LATENCY_ANY)
		return false;
	return !fix_step(fix, SETTING_RESUME_LATENCY) && !(state && !state->value);
}

/* The fixes for a cause that comes and goes are tried on the machine as it was then. */
static void add_fixes_for_next_time(const struct report *report, struct finding *finding)
{
	struct finding past;
	struct report then;

	if (!finding->gone.idle || !report_is_online(report, finding->sibling) ||
	    course_of(report, finding).state != COURSE_RECURS)
		return;
	then = report_as_it_was(report, finding, &past);
	if (!ibrs_off_unchanged(&then.machine->ibrs_off_module, &report->machine->ibrs_off_module))
		return;
	add_idle_fixes(&then, &past);
	for (size_t i = 0; i < past.nr_fixes; i++)
		if (helps_next_time(&past.fixes[i], then.machine))
			finding_add_fix(finding, &past.fixes[i]);
	free(past.fixes);
}

void find_idle_ibrs(struct report *report)
{
	bool legacy = report->machine->mode == MODE_IBRS &&
		      kernel_ibrs_slows(report->machine) == YES;

	for_each_cpu(cpu, &report->victims)
		if (victim_suffers(report, cpu, FIGURE_IDLE_IBRS) == YES)
			for_each_sibling(sibling, report->machine, cpu)
				add_pair(report, cpu, sibling, VERDICT_AFFECTED);

	for_each_cpu(cpu, &report->victims)
		for_each_sibling(sibling, report->machine, cpu)
			if (legacy && report_is_online(report, cpu) &&
			    report_is_online(report, sibling) &&
			    idle_can_clear(report->idle, sibling) == NO)
				add_pair(report, cpu, sibling, VERDICT_AT_RISK);
	if (legacy)
		add_unknown_pairs(report);

	for (size_t i = 0; i < report->nr_findings && legacy && !report->brief; i++) {
		struct finding *finding = report->findings[i];

		if (finding->id == FINDING_IDLE_IBRS && finding->over)
			add_fixes_for_next_time(report, finding);
		else if (finding->id == FINDING_IDLE_IBRS)
			add_idle_fixes(report, finding);
	}
}
