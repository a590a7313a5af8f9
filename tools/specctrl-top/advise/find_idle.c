// SPDX-License-Identifier: GPL-2.0-only
/* idle-ibrs: a sibling that idles with legacy IBRS on, or that has no other way to idle. */
#include <stdlib.h>

#include "advise/compose.h"
#include "advise/findings.h"
#include "advise/idle_fixes.h"
#include "lib/fail.h"

/* Like cores, gathered into one finding. */
struct group {
	struct obstacles obstacles;
	struct finding *finding;
	int worst;
};

struct groups {
	struct group *items;
	size_t count;
};

static struct group *find_group(const struct groups *groups, const struct obstacles *obstacles)
{
	for (size_t i = 0; i < groups->count; i++)
		if (obstacles_equal(&groups->items[i].obstacles, obstacles))
			return &groups->items[i];
	return NULL;
}

static void add_pair(struct report *report, struct groups *groups, int victim, int holder,
		     enum verdict verdict)
{
	const struct account *interval = &report->account;
	struct obstacles obstacles = obstacles_of(interval, holder);
	struct group *group = find_group(groups, &obstacles);

	/* Those at risk of what others already suffer add nothing but their number. */
	if (verdict == VERDICT_AT_RISK &&
	    (obstacles.can_clear != NO || (group && group->finding->verdict != verdict)))
		return;
	if (!group) {
		groups->items = must_grow(groups->items, groups->count, sizeof(*group));
		group = &groups->items[groups->count++];
		*group = (struct group){ obstacles, add_finding(report, "idle-ibrs", verdict),
					 victim };
		group->finding->evidence = EVIDENCE_HARDWARE;
	}
	cpuset_add(&group->finding->cpus, victim);
	cpuset_add(&group->finding->holders, holder);
	group->finding->evidence = MIN(group->finding->evidence,
				       interval_evidence(interval, holder));
	if (interval->cpus[victim].exposed_idle.min > interval->cpus[group->worst].exposed_idle.min)
		group->worst = victim;
}

static void gather(struct report *report, struct groups *groups, enum verdict verdict)
{
	const struct account *interval = &report->account;

	for_each_cpu(cpu, &report->victims) {
		bool exposed = over_threshold(report, interval->cpus[cpu].exposed_idle) == YES;

		for_each_sibling(sibling, &interval->machine, cpu) {
			if (!cpuset_has(&interval->machine.online, sibling))
				continue;
			if (verdict == VERDICT_AT_RISK ||
			    (exposed &&
			     over_threshold(report, interval->cpus[sibling].held) == YES))
				add_pair(report, groups, cpu, sibling, verdict);
		}
	}
}

/* The states that hold IBRS and matter: those that the holders were in, or else may enter. */
static unsigned int holding_states(const struct report *report, const struct finding *finding)
{
	const struct account *interval = &report->account;
	unsigned int used = 0, allowed = 0;

	for_each_cpu(cpu, &finding->holders) {
		const struct cpu_interval *holder = &interval->cpus[cpu];
		unsigned int on = interval_states_where(interval, cpu, YES);

		allowed |= on & states_allowed(&interval->machine, cpu, interval->dma).possibly;
		for_each_state(state, on)
			if (holder->states[state].share.min > holder->held.min / 10)
				used |= BIT(state);
	}
	return finding->verdict == VERDICT_AFFECTED && used ? used : allowed;
}

static const char *say_where(struct report *report, unsigned int states)
{
	const struct machine *machine = &report->account.machine;

	if (states != BIT(STATE_DEFAULT))
		return say(report, " in %s", say_states(report, states));
	if (states_are_missing(machine))
		return "";
	return say(report, " in the kernel's %s loop", machine->states[STATE_DEFAULT].name);
}

static void describe(struct report *report, const struct group *group)
{
	struct finding *finding = group->finding;
	const char *victims = say_cpus(report, &finding->cpus),
		   *holders = say_cpus(report, &finding->holders);
	const char *where = say_where(report, holding_states(report, finding));
	bool one = cpuset_count(&finding->cpus) == 1;

	if (report->account.seconds)
		finding->share = report->account.cpus[group->worst].exposed_idle;
	if (finding->verdict == VERDICT_AFFECTED) {
		finding->text =
			say(report,
			    "%s ran beside an idle sibling that held IBRS, %sfor %s of the time.",
			    victims, one ? "" : say(report, "CPU %d ", group->worst),
			    say_share(report, finding->share));
		finding->victim_text = say_running(report, &finding->cpus, group->worst);
		finding->holder_text = say(report, "%s, idle%s with IBRS on", holders, where);
	} else {
		finding->text = say(report, "%s can reach no idle state that clears IBRS.",
				    holders);
		finding->victim_text = say(report, "%s, whenever busy beside an idle sibling",
					   victims);
		finding->holder_text = say(report, "%s, able to idle only%s with IBRS on", holders,
					   where);
	}
	add_causes(report, finding, &group->obstacles);
	add_idle_fixes(report, finding, &group->obstacles);
}

void find_idle_ibrs(struct report *report)
{
	struct groups groups = {};

	if (report->account.machine.mode != MODE_IBRS)
		return;
	gather(report, &groups, VERDICT_AFFECTED);
	gather(report, &groups, VERDICT_AT_RISK);
	for (size_t i = 0; i < groups.count; i++)
		describe(report, &groups.items[i]);
	free(groups.items);
}
