// SPDX-License-Identifier: GPL-2.0-only
#include "advise/workload_diff.h"

#include <stdlib.h>

#include "advise/change.h"
#include "advise/workload.h"
#include "lib/fail.h"

static int compare_names(const struct actor *a, const struct actor *b)
{
	return group_compare(GROUP_BY_NAME, a, b);
}

static struct span wanted_ns(const struct thread_group *threads)
{
	struct span ns = threads->sums.ns[FIGURE_RAN];

	span_add(&ns, threads->sums.ns[FIGURE_WAITED]);
	return ns;
}

static int busiest_first(const void *first, const void *second)
{
	const struct name_diff *a = first, *b = second;
	double a_ns = wanted_ns(&a->before).max + wanted_ns(&a->after).max;
	double b_ns = wanted_ns(&b->before).max + wanted_ns(&b->after).max;

	return (a_ns < b_ns) - (a_ns > b_ns) ?: compare_names(a->name, b->name);
}

/* Takes the first of @rest, if it is called as @name is. */
static struct thread_group take_namesakes(struct thread_groups *rest, const struct actor *name)
{
	if (!rest->count || compare_names(rest->list->actor, name))
		return (struct thread_group){};
	rest->count--;
	return *rest->list++;
}

static void join_by_name(struct workload_diff *workload)
{
	struct thread_groups before = workload->before, after = workload->after;

	workload->names = must_calloc(before.count + after.count, sizeof(*workload->names));
	while (before.count || after.count) {
		const struct actor *name = (before.count ? before : after).list->actor;

		if (after.count && compare_names(after.list->actor, name) < 0)
			name = after.list->actor;
		workload->names[workload->nr_names++] = (struct name_diff){
			name, take_namesakes(&before, name), take_namesakes(&after, name)
		};
	}
	qsort(workload->names, workload->nr_names, sizeof(*workload->names), busiest_first);
}

static struct side exposure_of(const struct report *report, const struct name_diff *name,
			       const struct thread_group *threads)
{
	const struct span *ns = threads->sums.ns;
	struct side side = side_from(report, ns[FIGURE_RAN], ns[FIGURE_EXPOSED], report->threshold);

	side.suffers = report->workload->suffers[FIGURE_EXPOSED];
	if (name->name && side.suffers != NO)
		side.suffers = over_threshold(report, ns[FIGURE_EXPOSED]);
	return side;
}

/* Of the time for which they wanted a CPU, the harmed part is that without a core to themselves. */
static struct side contention_of(const struct report *report, const struct name_diff *name,
				 const struct thread_group *threads)
{
	const struct thread_group together = { name->name, .sums = threads->sums };
	struct span crowded_ns = threads->sums.ns[FIGURE_SHARED];
	struct side side;

	span_add(&crowded_ns, threads->sums.ns[FIGURE_WAITED]);
	side = side_from(report, wanted_ns(threads), crowded_ns, NOISY);
	side.would_suffer = thread_is_noisy(report,
					    &(struct thread_group){ .sums = threads->sums }) != NO;
	side.suffers = report->workload->noisy;
	if (name->name && side.suffers != NO)
		side.suffers = thread_is_noisy(report, &together);
	return side;
}

static struct side side_of(const struct report *report, const struct name_diff *name,
			   const struct thread_group *threads, enum harm harm)
{
	return (harm == HARM_EXPOSURE ? exposure_of : contention_of)(report, name, threads);
}

static struct doubts find_doubts(const struct diff *diff, const struct name_diff *name,
				 const struct side *before)
{
	const struct span *ns = name->after.sums.ns;
	struct doubts doubts = { name->before.sums.ns[FIGURE_IDLE_IBRS].max > 0 &&
				 sibling_got_busy(diff, before,
						  ns[FIGURE_SHARED].max / ns[FIGURE_RAN].min) };

	for_each_cpu(cpu, &diff->before->workload->ran_on)
		doubts.drift_unread |= cpuset_has(&diff->after->workload->ran_on, cpu) &&
				       drift_unread(diff, cpu);
	return doubts;
}

/* Whether most of the first run's time was that of names which the second has too. */
static bool is_the_same_workload(const struct workload_diff *workload)
{
	double named_ns = 0, matched_ns = 0;

	for (size_t i = 0; i < workload->nr_names; i++) {
		const struct name_diff *name = &workload->names[i];

		named_ns += wanted_ns(&name->before).max;
		matched_ns += wanted_ns(&name->after).max ? wanted_ns(&name->before).max : 0;
	}
	return matched_ns >= ALIKE * named_ns;
}

static enum change judge_name(const struct diff *diff, const struct name_diff *name, enum harm harm)
{
	struct side before = side_of(diff->before, name, &name->before, harm);
	struct side after = side_of(diff->after, name, &name->after, harm);
	enum change change;

	if (harm == HARM_CONTENTION) {
		change = judge_change(&before, &after, (struct doubts){});
		return change == CHANGE_FIXED && diff->after->workload->noisy == UNKNOWN ?
			       CHANGE_NOT_CLEAR :
			       change;
	}
	change = judge_change(&before, &after, find_doubts(diff, name, &before));
	return change == CHANGE_FIXED && diff->after->verdict != VERDICT_CLEAR &&
			       diff->after->verdict != VERDICT_AFFECTED ?
		       CHANGE_NOT_CLEAR :
		       change;
}

/* A helper that suffered a little, and does not any more, must not hide the victims' outcome. */
static bool is_bystander(const struct diff *diff, const struct name_diff *name, enum harm harm,
			 double worst)
{
	return side_of(diff->before, name, &name->before, harm).share.max < ALIKE * worst &&
	       side_of(diff->after, name, &name->after, harm).suffers == NO;
}

/* Returns the outcome that the names alone would give. */
static enum outcome judge_names(const struct diff *diff, struct workload_diff *workload,
				enum harm harm)
{
	struct name_diff *end = workload->names + workload->nr_names;
	enum outcome outcome = OUTCOME_UNEXPOSED;
	double worst = 0;

	for (const struct name_diff *name = workload->names; name < end; name++)
		worst = fmax(worst, side_of(diff->before, name, &name->before, harm).share.min);
	for (struct name_diff *name = workload->names; name < end; name++) {
		enum change change = judge_name(diff, name, harm);

		name->changes[harm] = change;
		name->decisive[harm] = change != CHANGE_UNEXPOSED &&
				       (change == CHANGE_FIXED ||
					!is_bystander(diff, name, harm, worst));
		if (name->decisive[harm])
			outcome = MAX(outcome, outcome_of(change));
	}
	return outcome;
}

/* The whole has the last word where the harm is spread too thin for any one name to show it. */
static void judge(const struct diff *diff, struct workload_diff *workload, enum harm harm)
{
	enum outcome by_names = judge_names(diff, workload, harm);
	struct name_diff *whole = &workload->whole;
	enum change change = judge_name(diff, whole, harm);

	if ((change == CHANGE_FIXED || change == CHANGE_LESS_EXPOSED) &&
	    !is_the_same_workload(workload))
		change = change == CHANGE_FIXED ? CHANGE_NOT_RUNNING : CHANGE_STILL_EXPOSED;
	whole->changes[harm] = change;
	whole->decisive[harm] = outcome_of(change) > by_names &&
				(by_names == OUTCOME_UNEXPOSED ||
				 side_of(diff->after, whole, &whole->after, harm).suffers != NO);
	workload->outcomes[harm] = whole->decisive[harm] ? outcome_of(change) : by_names;
}

struct workload_diff *workload_diff_new(const struct diff *diff)
{
	struct workload_diff *workload = must_calloc(1, sizeof(*workload));

	workload->before = report_group(diff->before, GROUP_BY_NAME, GROUP_BY_NAME);
	workload->after = report_group(diff->after, GROUP_BY_NAME, GROUP_BY_NAME);
	workload->whole.before = *diff->before->workload->all;
	workload->whole.after = *diff->after->workload->all;
	join_by_name(workload);
	for (enum harm harm = 0; harm < NR_HARMS; harm++)
		judge(diff, workload, harm);
	return workload;
}

void workload_diff_free(struct workload_diff *workload)
{
	if (!workload)
		return;
	thread_groups_free(&workload->before);
	thread_groups_free(&workload->after);
	free(workload->names);
	free(workload);
}
