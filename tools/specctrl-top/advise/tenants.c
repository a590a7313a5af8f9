// SPDX-License-Identifier: GPL-2.0-only
#include "advise/tenants.h"

#include <stdlib.h>

#include "advise/noise.h"

/* A culprit is listed if it took this part of the time that its victim wanted a CPU. */
#define LISTED_CULPRIT_PART 0.02

static bool has_tenants(const struct thread_table *table)
{
	for (size_t i = 0; i < table->nr_actors; i++)
		if (table->actors[i].tenant.kind)
			return true;
	return false;
}

/* A tenant of many small threads may suffer, though none of them is busy enough to count. */
static void mark_victims(const struct report *report)
{
	struct thread_groups *tenants = &report->workload->tenants;

	for_each_group(thread, &report->workload->threads)
		groups_find(tenants, GROUP_BY_TENANT, thread->actor)->is_victim |=
			thread->is_victim;
	for_each_group(tenant, tenants) {
		tenant->is_tenant = true;
		if (tenant_is_judged(tenant))
			tenant->is_victim |= thread_is_noisy(report, tenant) == YES;
	}
}

static int worst_first(const void *first, const void *second)
{
	const struct thread_group *a = first, *b = second;

	return group_compare_harm(a, b)						     ?:
		       ORDER(b->sums.ns[FIGURE_RAN].max, a->sums.ns[FIGURE_RAN].max) ?:
		       ORDER(a->actor, b->actor);
}

static void keep_hurt(struct workload_report *workload, struct hurt hurt)
{
	size_t place = workload->nr_hurts;

	workload->nr_hurts = MIN(place + 1, MAX_HURTS);
	for (; place && workload->hurts[place - 1].ns.min < hurt.ns.min; place--)
		if (place < MAX_HURTS)
			workload->hurts[place] = workload->hurts[place - 1];
	if (place < MAX_HURTS)
		workload->hurts[place] = hurt;
}

static void find_hurts(const struct report *report, const struct thread_group *victim)
{
	static const unsigned int culprits[] = {
		[THREAD_RUNNING] = THREAD_KINDS | BIT(ACTOR_IRQ),
		[THREAD_INTERRUPTED] = BIT(ACTOR_IRQ),
		[THREAD_RUNNABLE] = THREAD_KINDS | BIT(ACTOR_IRQ) | BUDGET_KINDS,
	};
	const struct span *ns = victim->sums.ns;
	const struct stall *stall = victim->worst_stall;
	const struct actor *staller = NULL;
	double least_ns = LISTED_CULPRIT_PART * (ns[FIGURE_RAN].min + ns[FIGURE_WAITED].min);

	/* One stall may be a small share of the time, and still be all of the harm. */
	if (stall && (double)stall->ns >= report->stall_ns)
		staller = table_actor(&report->workload->time->times,
				      stall_main_actor(&stall->behind));

	for (enum thread_state state = 0; state < ARRAY_SIZE(culprits); state++) {
		for_each_part(part, group_parts(victim, state)) {
			bool stalled_it = staller && state == THREAD_RUNNABLE &&
					  actor_is_of(staller, TASK_KINDS) &&
					  actor_is_of(part->actor, TASK_KINDS) &&
					  !group_compare(GROUP_BY_TENANT, staller, part->actor);

			if (actor_is_of(part->actor, culprits[state]) && part->ns.min &&
			    (part->ns.min >= least_ns || stalled_it))
				keep_hurt(report->workload,
					  (struct hurt){ victim, state, part->actor, part->ns });
		}
	}
}

void judge_tenants(const struct report *report)
{
	struct workload_report *workload = report->workload;
	struct thread_groups *tenants = &workload->tenants;

	if (!has_tenants(&workload->time->times))
		return;
	*tenants = report_group(report, GROUP_BY_TENANT, GROUP_BY_TENANT);
	mark_victims(report);
	qsort(tenants->list, tenants->count, sizeof(*tenants->list), worst_first);

	for_each_group(tenant, tenants) {
		if (!tenant->is_victim)
			break;
		find_hurts(report, tenant);
		if ((workload->noisy != YES || (workload->incident && !workload->nr_contended)) &&
		    is_noisy_on_the_whole(report, tenant) == YES) {
			workload->incident = NULL;
			workload->noisy = YES;
			workload->worst = tenant;
		}
	}
}
