// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/diff_settings.h"

#include "lib/fail.h"
#include "lib/text.h"
#include "view/words/actor_text.h"
#include "view/words/diff_figures.h"
#include "view/words/settings.h"

/* A workload of many names must not bury the machine's settings. */
#define MAX_SETTINGS 60

static void add(struct diff_settings *settings, struct diff_setting setting)
{
	if (text_is(setting.before ?: "", setting.after ?: "") || settings->count == MAX_SETTINGS)
		return;
	for (size_t i = 0; i < settings->count; i++)
		if (text_is(settings->list[i].id, setting.id) &&
		    text_is(settings->list[i].of ?: "", setting.of ?: ""))
			return;
	settings->list = must_grow(settings->list, settings->count, sizeof(setting));
	settings->list[settings->count++] = setting;
}

/* Ids do not outlast a restart. */
static bool is_namesake(const struct actor *a, const struct actor *b)
{
	if (a->kind == ACTOR_IRQ || b->kind == ACTOR_IRQ)
		return a->kind == b->kind && text_is(a->name, b->name);
	return !group_compare(GROUP_BY_NAME, a, b);
}

static const char *say_owner(const struct actor *actor)
{
	return actor->kind == ACTOR_IRQ ? say_actor(actor) :
					  say_diff_name(&(struct name_diff){ actor });
}

/* The CPUs that any thread of that name may use, or NULL if none was looked at. */
static const char *say_affinity(const struct report *report, const struct actor *name)
{
	const struct placements *placements = &report->workload->time->placements;
	struct cpuset cpus = {};

	for (int i = 0; i < placements->count; i++)
		if (!placements->list[i].gone && is_namesake(&placements->list[i].actor, name))
			cpuset_or(&cpus, &placements->list[i].affinity);
	return cpuset_empty(&cpus) ? NULL : say_list(&cpus);
}

static const char *say_cpuset(const struct report *report, const struct actor *name)
{
	const struct placements *placements = &report->workload->time->placements;

	for (int i = 0; i < placements->count; i++)
		if (!placements->list[i].gone && is_namesake(&placements->list[i].actor, name))
			return say_list(&placements->list[i].permitted);
	return NULL;
}

static bool is_culprit(const struct report *report, const struct actor *actor)
{
	for (size_t i = 0; i < report->nr_findings; i++) {
		const struct contention *contention = &report->findings[i]->contention;

		for (int j = 0; j < contention->nr_neighbours; j++)
			if (is_namesake(contention->neighbours[j], actor))
				return true;
	}
	return false;
}

/* A culprit that has moved away is no longer looked at, so where it went is not known. */
static void add_placements(struct diff_settings *settings, const struct diff *diff)
{
	const struct placements *placements = &diff->before->workload->time->placements;

	for (int i = 0; i < placements->count; i++) {
		const struct actor *actor = &placements->list[i].actor;
		const char *before = say_affinity(diff->before, actor);
		const char *after = say_affinity(diff->after, actor);

		if (before && (after || is_culprit(diff->before, actor)))
			add(settings,
			    (struct diff_setting){ "affinity", say_owner(actor), before, after });
		if (before && after && actor->kind != ACTOR_IRQ)
			add(settings, (struct diff_setting){ "cpuset", say_owner(actor),
							     say_cpuset(diff->before, actor),
							     say_cpuset(diff->after, actor) });
	}
}

static const char *say_quota(const struct report *report, const char *cgroup)
{
	for_each_quota(quota, &report->workload->time->placements)
		if (text_is(quota->cgroup, cgroup))
			return quota->quota_us ?
				       say("%ld us in %ld", quota->quota_us, quota->period_us) :
				       "none";
	return NULL;
}

static void add_quotas(struct diff_settings *settings, const struct diff *diff,
		       const struct report *report)
{
	for_each_quota(quota, &report->workload->time->placements)
		if (quota->quota_us)
			add(settings,
			    (struct diff_setting){ "quota", quota->cgroup,
						   say_quota(diff->before, quota->cgroup),
						   say_quota(diff->after, quota->cgroup) });
}

static void add_weights(struct diff_settings *settings, const struct diff *diff)
{
	for_each_quota(quota, &diff->before->workload->time->placements) {
		const struct quota *after = quota_of(&diff->after->workload->time->placements,
						     quota->cgroup);

		if (quota->weight && after && after->weight)
			add(settings, (struct diff_setting){ "weight", quota->cgroup,
							     say("%ld", quota->weight),
							     say("%ld", after->weight) });
	}
}

static const char *say_priority(const struct actor *actor)
{
	if (actor_is_realtime(actor))
		return say("%s %d", policy_ids[actor->policy], actor->priority);
	return say("%s, nice %d", policy_ids[actor->policy], actor->priority);
}

static void add_priority(struct diff_settings *settings, const struct actor *before,
			 const struct actor *after)
{
	if (before && after && before->policy && after->policy)
		add(settings, (struct diff_setting){ "priority", say_owner(before),
						     say_priority(before), say_priority(after) });
}

static const struct actor *find_namesake(const struct report *report, const struct actor *name)
{
	const struct thread_table *table = &report->workload->time->times;

	for (size_t i = 0; i < table->nr_actors; i++)
		if (table->actors[i].kind == name->kind && is_namesake(&table->actors[i], name))
			return &table->actors[i];
	return NULL;
}

/* Those of the workload's threads, and of the first run's culprits. */
static void add_priorities(struct diff_settings *settings, const struct diff *diff)
{
	for (size_t i = 0; i < diff->workload->nr_names; i++)
		add_priority(settings, diff->workload->names[i].before.actor,
			     diff->workload->names[i].after.actor);
	for (size_t i = 0; i < diff->before->nr_findings; i++) {
		const struct contention *contention = &diff->before->findings[i]->contention;

		for (int j = 0; j < contention->nr_neighbours; j++)
			add_priority(settings, contention->neighbours[j],
				     find_namesake(diff->after, contention->neighbours[j]));
	}
}

struct diff_settings diff_settings(const struct diff *diff)
{
	struct diff_settings settings = {};

	for (struct changed_setting change = {};
	     next_changed_setting(diff->before, diff->after, &change);)
		add(&settings,
		    (struct diff_setting){ change.id, NULL, change.before, change.after });
	if (!diff->workload)
		return settings;
	add_placements(&settings, diff);
	add_quotas(&settings, diff, diff->before);
	add_quotas(&settings, diff, diff->after);
	add_weights(&settings, diff);
	add_priorities(&settings, diff);
	return settings;
}

const char *say_setting_name(const struct diff_setting *setting)
{
	return say_joined(setting->id, " of ", setting->of);
}

const char *say_no_setting_changed(const struct diff *diff)
{
	return diff->workload ? "No setting changed, of those that both recordings have." :
				"No setting changed.";
}
