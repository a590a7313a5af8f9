// SPDX-License-Identifier: GPL-2.0-only
#include "advise/contention.h"

#include <stdlib.h>

#include "advise/fixes/cores.h"
#include "advise/workload.h"
#include "lib/fail.h"
#include "model/history.h"

/* Beside the largest, a kind is found if it took this part of the running time. */
#define NOTABLE_SHARE 0.1

/* A device's interrupt is short, and the softirq that it raises is long. */
#define NOTABLE_INTERRUPT_PART 0.01

/* Where the tracer did not see the siblings, the CPUs' own times tell polling from work. */
static enum finding_id guess_unseen_siblings(const struct report *report)
{
	double polling_ns = 0, busy_ns = 0;

	for_each_cpu(cpu, &report->workload->ran_on) {
		const struct cpu_time *time = &report->account.cpus[cpu];

		polling_ns += span_less(time->shared, time->beside_busy).min;
		busy_ns += time->beside_busy.max;
	}
	return polling_ns > busy_ns ? FINDING_POLLING_SIBLING : FINDING_BUSY_SIBLING;
}

struct split {
	struct span ns[NR_FINDINGS];
	enum finding_id largest;
};

/*
 * Divides one of a thread's figures among the kinds that are about it. What none accounts for, such
 * as a sibling's way into idle and out, goes to the largest.
 */
static struct split split_figure(const struct report *report, const struct thread_group *thread,
				 enum figure figure)
{
	struct split split = { .largest = NR_FINDINGS };
	struct span named = SPAN_NONE;

	for (enum finding_id id = 0; id < NR_FINDINGS; id++) {
		const struct finding_kind *kind = &finding_kinds[id];

		if (!kind->culprits || kind->figure != figure)
			continue;
		split.ns[id] = parts_time(group_parts(thread, finding_state(id)), kind->culprits);
		span_add(&named, split.ns[id]);
		if (split.largest == NR_FINDINGS || split.ns[id].min > split.ns[split.largest].min)
			split.largest = id;
	}
	if (figure == FIGURE_SHARED && !named.max)
		split.largest = guess_unseen_siblings(report);
	span_add(&split.ns[split.largest], span_less(thread->sums.ns[figure], named));
	return split;
}

enum finding_id main_kind_of(const struct report *report, const struct thread_group *thread,
			     enum figure figure)
{
	return figure == FIGURE_LONGEST_STALL ? FINDING_STALL :
						split_figure(report, thread, figure).largest;
}

struct span suffered_by_share(const struct report *report, const struct thread_group *thread,
			      enum finding_id id)
{
	struct span in_incidents = span_exactly(incidents_time(report, thread, id));
	struct split split;

	if (thread_is_contended(report, thread, finding_kinds[id].figure) != YES)
		return in_incidents;
	split = split_figure(report, thread, finding_kinds[id].figure);
	if (id == split.largest ||
	    (split.ns[id].min >= NOTABLE_SHARE * thread->sums.ns[FIGURE_RAN].max &&
	     split.ns[id].min >= NOTABLE_PART * split.ns[split.largest].min))
		return split.ns[id];
	return in_incidents;
}

struct span suffered_by_share_or_stall(const struct report *report,
				       const struct thread_group *thread, enum finding_id id)
{
	const struct thread_table *table = &report->workload->time->times;
	const struct stall *stall = thread->worst_stall;

	if (stall && thread_is_contended(report, thread, FIGURE_LONGEST_STALL) == YES &&
	    actor_is_of(table_actor(table, stall_main_actor(&stall->behind)),
			finding_kinds[id].culprits))
		return split_figure(report, thread, finding_kinds[id].figure).ns[id];
	return suffered_by_share(report, thread, id);
}

static void keep_thread(struct contention *contention, double *kept_ns,
			const struct thread_group *thread, double ns)
{
	int place = contention->nr_kept;

	if (contention->nr_kept < MAX_CONTENDERS)
		contention->nr_kept++;
	for (; place &&
	       thread_is_worse_off(thread, ns, contention->threads[place - 1], kept_ns[place - 1]);
	     place--) {
		if (place == MAX_CONTENDERS)
			continue;
		contention->threads[place] = contention->threads[place - 1];
		kept_ns[place] = kept_ns[place - 1];
	}
	if (place < MAX_CONTENDERS) {
		contention->threads[place] = thread;
		kept_ns[place] = ns;
	}
}

/* Marks those that suffered in @suffers, by their actors. Returns whether any did. */
static bool find_threads(const struct report *report, const struct contention_rule *rule,
			 struct finding *finding, bool *suffers)
{
	const struct workload_report *workload = report->workload;
	const struct thread_table *table = &workload->time->times;
	struct contention *contention = &finding->contention;
	double kept_ns[MAX_CONTENDERS] = {};

	for_each_group(thread, &workload->threads) {
		struct span ns = rule->suffered(report, thread, rule->id);

		if (!ns.min)
			continue;
		suffers[thread->actor - table->actors] = true;
		contention->nr_threads++;
		keep_thread(contention, kept_ns, thread, ns.min);
	}
	contention->worst = contention->nr_kept ? contention->threads[0] : workload->all;
	finding->ns = rule->suffered(report, contention->worst, rule->id);
	for (size_t i = 0; !contention->nr_kept && i < table->nr_actors; i++)
		suffers[i] = true;
	return finding->ns.min;
}

static bool row_is_about(const struct thread_table *table, const struct thread_row *row,
			 enum finding_id id)
{
	enum thread_state state = row_is_waiting(row) ? THREAD_RUNNABLE : row->state;
	unsigned int kinds = finding_kinds[id].culprits;

	if (finding_kinds[id].figure == FIGURE_LONGEST_STALL)
		return row->state == THREAD_STALLED || row_is_waiting(row);
	if (state == THREAD_RUNNING)
		kinds |= BIT(ACTOR_UNKNOWN);
	return state == finding_state(id) && actor_is_of(table_actor(table, row->other), kinds);
}

/* Time on no known CPU counts for each of those where the workload may have run. */
static double *weigh_cpus(const struct report *report, const struct finding *finding,
			  const bool *suffers)
{
	const struct workload_report *workload = report->workload;
	const struct thread_table *table = &workload->time->times;
	double *ns = must_calloc(report->account.nr_cpus, sizeof(*ns)), anywhere_ns = 0;

	for_each_thread_row(row, table) {
		if (!suffers[row->who] || !row_is_about(table, row, finding->id))
			continue;
		if (row->cpu == ANY_CPU)
			anywhere_ns += row->ns.max;
		else if (cpuset_has(&workload->scope, row->cpu))
			ns[row->cpu] += row->ns.max;
	}
	for_each_cpu(cpu, &workload->ran_on)
		ns[cpu] += fmin(anywhere_ns, report->account.cpus[cpu].busy.max);
	return ns;
}

static void add_siblings(const struct report *report, struct finding *finding)
{
	const struct cpu_time *cpus = report->account.cpus;

	for_each_cpu(cpu, &finding->cpus)
		for_each_sibling(sibling, report->machine, cpu)
			cpuset_add(&finding->siblings, sibling);
	for_each_sibling(sibling, report->machine, finding->victim)
		if (finding->sibling < 0 ||
		    cpus[sibling].busy.min > cpus[finding->sibling].busy.min)
			finding->sibling = sibling;
}

static void find_cpus(const struct report *report, struct finding *finding, const bool *suffers)
{
	double *ns = weigh_cpus(report, finding, suffers);

	finding->victim = 0;
	for (int cpu = 0; cpu < report->machine->nr_cpus; cpu++)
		if (ns[cpu] > ns[finding->victim])
			finding->victim = cpu;
	for (int cpu = 0; cpu < report->machine->nr_cpus; cpu++)
		if (ns[cpu] && ns[cpu] >= NOTABLE_PART * ns[finding->victim])
			cpuset_add(&finding->cpus, cpu);
	free(ns);
	if (finding_state(finding->id) == THREAD_RUNNING)
		add_siblings(report, finding);
}

static bool is_culprit(const struct contention *contention, const struct actor *actor)
{
	for (int i = 0; i < contention->nr_neighbours; i++)
		if (contention->neighbours[i] == actor ||
		    actor_is(contention->neighbours[i], actor))
			return true;
	return false;
}

void name_culprit(struct finding *finding, const struct actor *actor)
{
	struct contention *contention = &finding->contention;
	const struct actor *parent = contention->spawning_parent;

	if (!actor_has_name(actor) || is_culprit(contention, actor) ||
	    contention->nr_neighbours == MAX_CONTENDERS ||
	    (parent && actor->parent == parent->thread.pid))
		return;
	if (actor->kind == ACTOR_CHILDREN && !parent)
		contention->spawning_parent = actor;
	contention->neighbours[contention->nr_neighbours++] = actor;
}

static void name_culprit_of(const struct report *report, const struct episode *episode,
			    struct finding *finding)
{
	const struct actor *culprit;

	if (!episode || episode->incident.kind != finding->id)
		return;
	culprit = table_find_actor(&report->workload->time->times, &episode->incident.culprit);
	if (culprit)
		name_culprit(finding, culprit);
}

void name_culprits_of_incidents(const struct report *report, const struct thread_group *thread,
				struct finding *finding)
{
	name_culprit_of(report, worst_incident(report, thread), finding);
	for_each_episode(episode, report->history)
		if (episode_is_of_group(episode, thread))
			name_culprit_of(report, episode, finding);
}

static void name_culprits_of(const struct report *report, struct finding *finding,
			     const struct thread_group *thread)
{
	const struct finding_kind *kind = &finding_kinds[finding->id];
	double ns = split_figure(report, thread, kind->figure).ns[finding->id].min;

	/* What is slight over a long run may add up to more than an incident, and do no harm. */
	if (thread_is_contended(report, thread, kind->figure) != YES &&
	    incidents_time(report, thread, finding->id)) {
		name_culprits_of_incidents(report, thread, finding);
		return;
	}
	for_each_part(part, group_parts(thread, finding_state(finding->id))) {
		bool is_device = part->actor->kind == ACTOR_IRQ && part->actor->irq != NO_IRQ &&
				 kind->culprits == BIT(ACTOR_IRQ);

		if (actor_is_of(part->actor, kind->culprits) &&
		    part->ns.max >= (is_device ? NOTABLE_INTERRUPT_PART : NOTABLE_PART) * ns)
			name_culprit(finding, part->actor);
	}
}

void name_notable_culprits(const struct report *report, struct finding *finding)
{
	const struct contention *contention = &finding->contention;

	name_culprits_of(report, finding, contention->worst);
	/* Of two threads that crowd each other, only one has to move. */
	for (int i = 1; i < contention->nr_kept; i++)
		if (!is_culprit(contention, contention->threads[i]->actor))
			name_culprits_of(report, finding, contention->threads[i]);
}

static bool has_told_of_load(const struct report *report)
{
	for (size_t i = 0; i < report->nr_findings; i++)
		if (report->findings[i]->contention.tells_of_load)
			return true;
	return false;
}

void find_contention(struct report *report, const struct contention_rule *rule)
{
	const struct workload_time *time = report->workload->time;
	bool *suffers = must_calloc(time->times.nr_actors, sizeof(*suffers));
	struct finding found = {
		.id = rule->id,
		.verdict = VERDICT_CLEAR,
		.sibling = -1,
		.evidence = time->untraced ? EVIDENCE_INFERRED : EVIDENCE_OBSERVED,
		.present.idle = report->idle,
		.gone.idle = report->idle,
	};
	bool any = find_threads(report, rule, &found, suffers);

	if (any)
		find_cpus(report, &found, suffers);
	free(suffers);
	if (!any)
		return;
	rule->name_culprits(report, &found);
	find_free_cores(report, &found);
	found.contention.tells_of_load = rule->follows_from_load &&
					 found.contention.machine_is_full;
	rule->add_fixes(report, &found);
	if (found.contention.tells_of_load && !found.nr_fixes && has_told_of_load(report))
		return;
	*report_add_finding(report, rule->id, VERDICT_CLEAR) = found;
}

/* None outranks another by its verdict. Equal ones keep their order. */
void sort_contention(struct report *report, size_t first)
{
	struct finding **findings = report->findings;

	for (size_t i = first + 1; i < report->nr_findings; i++) {
		struct finding *finding = findings[i];
		size_t place = i;

		for (; place > first && findings[place - 1]->ns.min < finding->ns.min; place--)
			findings[place] = findings[place - 1];
		findings[place] = finding;
	}
}
