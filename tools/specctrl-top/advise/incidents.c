// SPDX-License-Identifier: GPL-2.0-only
#include "advise/incidents.h"

#include <stdlib.h>

#include "advise/contention.h"
#include "advise/noise.h"
#include "advise/tenants.h"
#include "lib/fail.h"

/*
 * Of rivals that are much alike, a different one leads in each step. The first stays the culprit.
 */
#define STILL_TO_BLAME 0.5

static const struct sums *own_sums(const struct report *report, const struct thread_group *thread)
{
	return thread->actor ? &thread->sums : &report->workload->judged;
}

/* Returns the sums that a group of one step has in an @other. */
static const struct sums *sums_in(const struct report *other, const struct thread_group *thread)
{
	static const struct sums none;
	const struct workload_report *workload = other->workload;

	if (!thread->actor)
		return &workload->judged;
	for_each_group(group, thread->is_tenant ? &workload->tenants : &workload->threads)
		if (!group_compare(thread->is_tenant ? GROUP_BY_TENANT : GROUP_BY_THREAD,
				   group->actor, thread->actor))
			return &group->sums;
	return &none;
}

/* Whether @thread was crowded in its step, and in the second which that makes with @other. */
static bool counts(const struct report *step, const struct report *other,
		   const struct thread_group *thread, enum figure figure)
{
	struct thread_group both = { thread->actor, .sums = *own_sums(step, thread) };
	struct report second;

	if (thread_is_contended(step, thread, figure) != YES)
		return false;
	if (figure == FIGURE_LONGEST_STALL || step->account.ns >= SHORTEST_SECOND_NS)
		return true;
	if (!other || step->account.ns + other->account.ns < SHORTEST_SECOND_NS)
		return false;
	second = *step;
	second.threshold_ns += other->threshold_ns;
	sums_add_all(&both.sums, sums_in(other, thread));
	return thread_is_contended(&second, &both, figure) == YES;
}

static bool was_to_blame(const struct history *history, const struct episode *episode,
			 const struct thread_group *victim, const struct actor *culprit)
{
	for_each_episode(earlier, history)
		if (earlier->to.ns >= episode->from.ns && earlier->series == episode->series &&
		    episode_is_of_group(earlier, victim) &&
		    !actor_compare(&earlier->incident.culprit, culprit))
			return true;
	return false;
}

static struct actor choose_culprit(const struct history *history, const struct episode *episode,
				   const struct report *step, const struct thread_group *thread)
{
	enum finding_id id = episode->incident.kind;
	const struct actor_time *first = NULL;

	if (id == FINDING_STALL && thread->worst_stall)
		return *table_actor(&step->workload->time->times,
				    stall_main_actor(&thread->worst_stall->behind));
	for_each_part(part, group_parts(thread, finding_state(id))) {
		if (!actor_is_of(part->actor, finding_kinds[id].culprits))
			continue;
		first = first ?: part;
		if (part->ns.min < STILL_TO_BLAME * first->ns.min)
			break;
		if (was_to_blame(history, episode, thread, part->actor))
			return *part->actor;
	}
	return first ? *first->actor : (struct actor){};
}

static void add_incident(struct history *history, struct judged_step step,
			 const struct thread_group *thread, enum figure figure)
{
	const struct span *ns = own_sums(step.report, thread)->ns;
	struct episode episode = { VERDICT_CLEAR,
				   step.from,
				   step.to,
				   figure == FIGURE_SHARED ? SERIES_SHARED : SERIES_WAITED,
				   { -1 } };
	struct incident *incident = &episode.incident;
	struct span lost = ns[figure];

	if (figure == FIGURE_LONGEST_STALL)
		lost = span_exactly(lost_to_stalls_ns(step.report, thread));
	episode.peak.share = account_shares(&step.report->account, lost);
	incident->lost_ns = lost.min;
	incident->kind = main_kind_of(step.report, thread, figure);
	incident->culprit = choose_culprit(history, &episode, step.report, thread);
	if (figure != FIGURE_SHARED && ns[FIGURE_LONGEST_STALL].min >= step.report->stall_ns)
		incident->longest_stall_ns = ns[FIGURE_LONGEST_STALL].min;
	incident->victim = victim_of_group(thread);
	episode.peak.thread = incident->victim.thread;
	history_add_incident(history, &episode);
}

static void add_incidents_of(struct history *history, struct judged_step step,
			     const struct report *other, const struct thread_group *thread)
{
	bool waited = counts(step.report, other, thread, FIGURE_WAITED);
	bool interrupted = counts(step.report, other, thread, FIGURE_INTERRUPTED);

	if (counts(step.report, other, thread, FIGURE_SHARED))
		add_incident(history, step, thread, FIGURE_SHARED);
	if (waited)
		add_incident(history, step, thread, FIGURE_WAITED);
	if (interrupted)
		add_incident(history, step, thread, FIGURE_INTERRUPTED);
	if (!waited && !interrupted && counts(step.report, other, thread, FIGURE_LONGEST_STALL))
		add_incident(history, step, thread, FIGURE_LONGEST_STALL);
}

/* A tenant of many small threads may suffer, though none of them is among the @victims. */
static bool suffers_only_as_a_whole(const struct report *report, const struct thread_group *tenant,
				    const struct thread_group **victims, size_t count)
{
	if (!tenant_is_judged(tenant) || thread_is_noisy(report, tenant) != YES)
		return false;
	for (size_t i = 0; i < count; i++)
		if (!group_compare(GROUP_BY_TENANT, victims[i]->actor, tenant->actor))
			return false;
	return true;
}

static void add_incidents(struct history *history, struct judged_step step,
			  const struct report *other)
{
	const struct workload_report *workload = step.report->workload;
	const size_t size = sizeof(const struct thread_group *);
	const struct thread_group **victims;
	size_t count = 0;

	if (workload->noisy != YES)
		return;
	victims = must_calloc(workload->threads.count, size);
	for_each_group(thread, &workload->threads)
		if (thread_is_noisy(step.report, thread) == YES)
			victims[count++] = thread;
	qsort(victims, count, size, group_pointers_by_harm);
	for (size_t i = 0; i < MIN(count, MAX_VICTIMS); i++)
		add_incidents_of(history, step, other, victims[i]);
	if (!count && thread_is_noisy(step.report, workload->all) == YES) {
		add_incidents_of(history, step, other, workload->all);
	} else {
		for (size_t i = 0; i < MIN(workload->tenants.count, MAX_VICTIMS); i++)
			if (suffers_only_as_a_whole(step.report, &workload->tenants.list[i],
						    victims, count))
				add_incidents_of(history, step, other, &workload->tenants.list[i]);
	}
	free(victims);
}

void incidents_add_step(struct history *history, struct judged_step before, struct judged_step step)
{
	const struct report *earlier = before.report && before.report->workload ? before.report :
										  NULL;

	if (!step.report->workload)
		return;
	if (earlier && earlier->account.ns < SHORTEST_SECOND_NS)
		add_incidents(history, before, step.report);
	add_incidents(history, step, earlier);
}

static bool has_exited(const struct thread_table *table, const struct actor *actor)
{
	return (table_find_actor(table, actor) ?: actor)->exited;
}

static bool is_of_a_culprit(const struct history *history, const struct episode *episode,
			    const struct thread_table *table)
{
	const struct actor *victim = &episode->incident.victim;

	if (!episode->incident.lost_ns || !victim->kind || !has_exited(table, victim))
		return false;
	for_each_episode(other, history) {
		const struct actor *hurt = &other->incident.victim;

		if (actor_is(&other->incident.culprit, victim) &&
		    actor_is(&episode->incident.culprit, hurt) &&
		    (!has_exited(table, hurt) || hurt->born < victim->born))
			return true;
	}
	return false;
}

void incidents_drop_culprits(struct history *history, const struct workload_time *workload)
{
	for (size_t i = history->nr_episodes; workload && i--;)
		if (is_of_a_culprit(history, &history->episodes[i], &workload->times))
			history_remove_episode(history, i);
}
