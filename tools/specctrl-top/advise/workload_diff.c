// SPDX-License-Identifier: GPL-2.0-only
#include "advise/workload_diff.h"

#include <stdlib.h>

#include "advise/workload_side.h"
#include "lib/fail.h"

static double wanted_ns(const struct thread_group *threads)
{
	return sums_wanted_ns(&threads->sums).max;
}

static int busiest_first(const void *first, const void *second)
{
	const struct name_diff *a = first, *b = second;
	double a_ns = wanted_ns(&a->before) + wanted_ns(&a->after);
	double b_ns = wanted_ns(&b->before) + wanted_ns(&b->after);

	return (a_ns < b_ns) - (a_ns > b_ns) ?: group_compare(a->key, a->name, b->name);
}

/* Takes the first of @rest, if it is called as @name is. */
static struct thread_group take_namesakes(struct thread_groups *rest, enum group_key key,
					  const struct actor *name)
{
	if (!rest->count || group_compare(key, rest->list->actor, name))
		return (struct thread_group){};
	rest->count--;
	return *rest->list++;
}

static struct name_diff *join(struct thread_groups before, struct thread_groups after,
			      enum group_key key, size_t *count)
{
	struct name_diff *names = must_calloc(before.count + after.count, sizeof(*names));

	while (before.count || after.count) {
		const struct actor *name = (before.count ? before : after).list->actor;

		if (after.count && group_compare(key, after.list->actor, name) < 0)
			name = after.list->actor;
		names[(*count)++] = (struct name_diff){ name, take_namesakes(&before, key, name),
							take_namesakes(&after, key, name),
							.key = key };
	}
	qsort(names, *count, sizeof(*names), busiest_first);
	return names;
}

/*
 * One java must not be taken for another, so tenants are told apart where the runs have several,
 * and one in common. Otherwise the same program may just have been started in another way.
 */
static bool join_tenants(const struct diff *diff, struct workload_diff *workload)
{
	const enum group_key key = GROUP_BY_LASTING_TENANT;
	bool any_in_common = false;

	workload->tenants_before = report_group(diff->before, key, key);
	workload->tenants_after = report_group(diff->after, key, key);
	workload->tenants = join(workload->tenants_before, workload->tenants_after, key,
				 &workload->nr_tenants);
	for (size_t i = 0; i < workload->nr_tenants; i++) {
		const struct name_diff *tenant = &workload->tenants[i];

		any_in_common |= tenant_lasting_length(&tenant->name->tenant) &&
				 tenant->before.actor && tenant->after.actor;
	}
	if (!any_in_common || workload->nr_tenants < 2)
		workload->nr_tenants = 0;
	return workload->nr_tenants;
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

		named_ns += wanted_ns(&name->before);
		matched_ns += wanted_ns(&name->after) ? wanted_ns(&name->before) : 0;
	}
	return matched_ns >= ALIKE * named_ns;
}

/* One harm, in both runs. */
struct judging {
	const struct diff *diff;
	const struct workload_run *before, *after;
	enum harm harm;
};

static struct side side_before(const struct judging *judging, const struct name_diff *name)
{
	return workload_side(judging->before, name->name, &name->before, judging->harm);
}

static struct side side_after(const struct judging *judging, const struct name_diff *name)
{
	return workload_side(judging->after, name->name, &name->after, judging->harm);
}

static enum change judge_name(const struct judging *judging, const struct name_diff *name)
{
	struct side before = side_before(judging, name), after = side_after(judging, name);
	const struct diff *diff = judging->diff;
	enum change change;
	bool may_be_fixed;

	if (judging->harm == HARM_CONTENTION) {
		change = judge_change(&before, &after, (struct doubts){});
		may_be_fixed = judging->after->noisy != UNKNOWN &&
			       !(diff->after->workload->noisy == UNKNOWN && became_a_guest(diff));
	} else {
		change = judge_change(&before, &after, find_doubts(diff, name, &before));
		may_be_fixed = verdict_allows_fixed(diff, diff->after->verdict);
	}
	return change == CHANGE_FIXED && !may_be_fixed ? CHANGE_NOT_CLEAR : change;
}

/* A helper that suffered a little, and does not any more, must not hide the victims' outcome. */
static bool is_bystander(const struct judging *judging, const struct name_diff *name, double worst)
{
	return side_before(judging, name).share.max < ALIKE * worst &&
	       side_after(judging, name).suffers == NO;
}

/* Returns the outcome that the names alone would give. */
static enum outcome judge_names(const struct judging *judging, struct workload_diff *workload)
{
	struct name_diff *end = workload->names + workload->nr_names;
	enum outcome outcome = OUTCOME_UNEXPOSED;
	enum harm harm = judging->harm;
	double worst = 0;

	for (const struct name_diff *name = workload->names; name < end; name++)
		worst = fmax(worst, side_before(judging, name).share.min);
	for (struct name_diff *name = workload->names; name < end; name++) {
		enum change change = judge_name(judging, name);

		name->changes[harm] = change;
		name->decisive[harm] = change != CHANGE_UNEXPOSED &&
				       (change == CHANGE_FIXED ||
					!is_bystander(judging, name, worst));
		if (name->decisive[harm])
			outcome = MAX(outcome, outcome_of(change));
	}
	return outcome;
}

/* The whole has the last word where the harm is spread too thin for any one name to show it. */
static void judge(const struct judging *judging, struct workload_diff *workload)
{
	enum outcome by_names = judge_names(judging, workload);
	struct name_diff *whole = &workload->whole;
	enum change change = judge_name(judging, whole);
	enum harm harm = judging->harm;

	if ((change == CHANGE_FIXED || change == CHANGE_LESS_EXPOSED) &&
	    !is_the_same_workload(workload))
		change = change == CHANGE_FIXED ? CHANGE_NOT_RUNNING : CHANGE_STILL_EXPOSED;
	whole->changes[harm] = change;
	/* Beside a name that improved, the rest dilute the whole, which then shows no change. */
	whole->decisive[harm] =
		outcome_of(change) > by_names &&
		!(by_names == OUTCOME_IMPROVED && outcome_of(change) == OUTCOME_EXPOSED) &&
		(by_names == OUTCOME_UNEXPOSED || side_after(judging, whole).suffers != NO);
	workload->outcomes[harm] = whole->decisive[harm] ? outcome_of(change) : by_names;
}

static void judge_tenants(const struct judging *judging, struct workload_diff *workload)
{
	for (size_t i = 0; i < workload->nr_tenants; i++)
		workload->tenants[i].changes[judging->harm] = judge_name(judging,
									 &workload->tenants[i]);
}

static void judge_by(const struct diff *diff, struct workload_diff *workload,
		     const struct compared_run *const runs[2], enum group_key key)
{
	bool needs_stalls = diff->before->workload->time->has_stalls;
	struct workload_run first, second;

	workload_run_init(&first, runs[0], key, needs_stalls);
	workload_run_init(&second, runs[1], key, needs_stalls);
	for (enum harm harm = 0; harm < NR_HARMS; harm++) {
		struct judging judging = { diff, &first, &second, harm };

		if (key == GROUP_BY_LASTING_TENANT)
			judge_tenants(&judging, workload);
		else
			judge(&judging, workload);
	}
	workload_run_free(&first);
	workload_run_free(&second);
}

struct workload_diff *workload_diff_new(const struct diff *diff, const struct compared_run *before,
					const struct compared_run *after)
{
	struct workload_diff *workload = must_calloc(1, sizeof(*workload));
	enum group_key key = join_tenants(diff, workload) ? GROUP_BY_TENANT_AND_NAME :
							    GROUP_BY_NAME;
	const struct compared_run *const runs[] = { before, after };

	workload->before = report_group(diff->before, key, key);
	workload->after = report_group(diff->after, key, key);
	workload->whole.before = *diff->before->workload->all;
	workload->whole.after = *diff->after->workload->all;
	workload->names = join(workload->before, workload->after, key, &workload->nr_names);
	judge_by(diff, workload, runs, key);
	if (workload->nr_tenants)
		judge_by(diff, workload, runs, GROUP_BY_LASTING_TENANT);

	if (workload->outcomes[HARM_CONTENTION] == OUTCOME_UNEXPOSED &&
	    (diff->before->workload->noisy != NO || diff->after->workload->noisy != NO))
		workload->outcomes[HARM_CONTENTION] = OUTCOME_INCONCLUSIVE;
	return workload;
}

static double suffered_ns(const struct thread_group *threads, enum harm harm)
{
	return harm == HARM_EXPOSURE ? threads->sums.ns[FIGURE_EXPOSED].min : contended_ns(threads);
}

const struct name_diff *workload_diff_leading_name(const struct diff *diff)
{
	const struct workload_diff *workload = diff->workload;
	const struct name_diff *leading = NULL;
	enum harm harm = diff->leading;
	double most_ns = -1;

	if (workload->whole.decisive[harm])
		return &workload->whole;
	for (size_t i = 0; i < workload->nr_names; i++) {
		const struct name_diff *name = &workload->names[i];
		double ns = suffered_ns(&name->before, harm) + suffered_ns(&name->after, harm);

		if (name->decisive[harm] &&
		    outcome_of(name->changes[harm]) == workload->outcomes[harm] && ns > most_ns) {
			leading = name;
			most_ns = ns;
		}
	}
	return leading;
}

void workload_diff_free(struct workload_diff *workload)
{
	if (!workload)
		return;
	thread_groups_free(&workload->before);
	thread_groups_free(&workload->after);
	thread_groups_free(&workload->tenants_before);
	thread_groups_free(&workload->tenants_after);
	free(workload->tenants);
	free(workload->names);
	free(workload);
}
