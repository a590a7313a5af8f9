// SPDX-License-Identifier: GPL-2.0-only
/* stall: a thread made no progress for as long as --stall, whatever its shares were. */
#include "advise/contention.h"
#include "advise/findings.h"
#include "advise/fixes/offer.h"
#include "advise/noise.h"
#include "advise/workload.h"

static struct span suffered(const struct report *report, const struct thread_group *thread,
			    enum finding_id id)
{
	if (thread_is_contended(report, thread, FIGURE_LONGEST_STALL) != YES)
		return SPAN_NONE;
	return span_exactly(lost_to_stalls_ns(report, thread));
}

/* A thread that takes the CPU often and briefly is not to blame, however much that adds up to. */
static void name_culprits_of(const struct report *report, const struct thread_group *thread,
			     struct finding *finding)
{
	const struct thread_table *table = &report->workload->time->times;
	const struct stall *stall = thread->worst_stall;

	/* Among many victims, one's stalls may all have given way to longer ones. */
	if (!stall) {
		name_culprits_of_incidents(report, thread, finding);
		return;
	}
	name_culprit(finding, table_actor(table, stall_main_actor(&stall->behind)));
	for_each_stall_part(part, &stall->behind)
		if ((double)part->ns >= NOTABLE_PART * (double)stall->ns)
			name_culprit(finding, table_actor(table, part->actor));
}

/* A stall keeps only its last turns, and in a long queue the thread's own totals tell more. */
static void name_main_rivals(const struct thread_group *thread, struct finding *finding)
{
	double stalled_ns = thread->sums.ns[FIGURE_LONGEST_STALL].min;

	if (2 * greater(thread->stalled_ns, stalled_ns) < thread->sums.ns[FIGURE_WAITED].max ||
	    2 * parts_time(&thread->behind, BUDGET_KINDS).max > stalled_ns)
		return;
	for_each_part(part, &thread->behind)
		if (part->ns.min >= NOTABLE_PART * thread->sums.ns[FIGURE_WAITED].max &&
		    part->ns.min >= NOTABLE_PART * stalled_ns)
			name_culprit(finding, part->actor);
}

static void name_culprits(const struct report *report, struct finding *finding)
{
	const struct contention *contention = &finding->contention;

	name_culprits_of(report, contention->worst, finding);
	for (int i = 1; i < contention->nr_kept; i++)
		name_culprits_of(report, contention->threads[i], finding);
	if (!contention->nr_neighbours)
		name_main_rivals(contention->worst, finding);
}

void find_stall(struct report *report)
{
	static const struct contention_rule rule = {
		.id = FINDING_STALL,
		.suffered = suffered,
		.name_culprits = name_culprits,
		.add_fixes = add_tried_fixes,
	};

	find_contention(report, &rule);
}
