// SPDX-License-Identifier: GPL-2.0-only
/* A history in --json. Fields may be added, but never renamed or given a new meaning. */
#include "lib/fail.h"
#include "view/data/json.h"
#include "view/report/history_text.h"
#include "view/words/gap_text.h"

static const char *const series_ids[NR_SERIES] = { "exposed", "shared", "waited" };

static struct json_object *seconds(double ns)
{
	return json_decimal(ns / NSEC_PER_SEC, 3);
}

static struct json_object *time_of(struct moment moment)
{
	return moment.wall_ns ? seconds((double)moment.wall_ns) : NULL;
}

static struct json_object *episode_json(const struct episode *episode, const char *verdict)
{
	struct json_object *object = must(json_object_new_object());
	const struct peak *peak = &episode->peak;

	json_put(object, "from", time_of(episode->from));
	json_put(object, "to", time_of(episode->to));
	if (verdict)
		json_put(object, "verdict", json_text(verdict));
	json_put(object, "offset", seconds(episode->from.ns));
	json_put(object, "seconds", seconds(episode->to.ns - episode->from.ns));
	json_put(object, "measure", json_text(series_ids[episode->series]));
	json_put(object, "share_min", json_decimal(peak->share.min, 4));
	json_put(object, "share_max", json_decimal(peak->share.max, 4));
	json_put(object, "cpu", peak->cpu >= 0 ? json_count(peak->cpu) : NULL);
	json_put(object, "pid", peak->thread.pid ? json_count(peak->thread.pid) : NULL);
	json_put(object, "tid", peak->thread.tid ? json_count(peak->thread.tid) : NULL);
	json_put(object, "comm", json_text(*peak->thread.comm ? peak->thread.comm : NULL));
	return object;
}

static struct json_object *sharing_json(const struct report *report, const struct episode *episode)
{
	const struct incident *incident = &episode->incident;
	struct json_object *object = episode_json(episode, NULL), *culprit;

	if (!incident->lost_ns)
		return object;
	culprit = must(json_object_new_object());
	json_put(object, "finding", json_text(finding_kinds[incident->kind].id));
	json_put(object, "lost", seconds(incident->lost_ns));
	json_put(object, "tenant", workload_tenant_json(&incident->victim));
	json_put(object, "culprit", culprit);
	workload_put_actor(culprit, report, &incident->culprit);
	return object;
}

static void put_changes(struct json_object *top, const struct history *history)
{
	struct json_object *array = json_put_array(top, "changes");

	for (int i = 0; i < history->nr_changes; i++) {
		const struct setting_change *change = &history->changes[i];
		struct json_object *object = json_append_object(array);

		json_put(object, "from", time_of(change->from));
		json_put(object, "to", time_of(change->to));
		json_put(object, "id", json_text(change->id));
		json_put(object, "before", json_text(change->before));
		json_put(object, "after", json_text(change->after));
	}
	json_put(top, "changes_dropped", json_count((double)history->changes_dropped));
}

static void put_gaps(struct json_object *top, const struct gaps *gaps)
{
	struct json_object *array = json_put_array(top, "gaps");

	for (const struct gap *gap = gaps->list; gap < gaps->list + gaps->nr_listed; gap++) {
		struct json_object *object = json_append_object(array);

		json_put(object, "from", time_of(gap->from));
		json_put(object, "to", time_of(gap->to));
		json_put(object, "seconds", seconds(gap_ns(gap)));
		json_put(object, "cause", json_text(gap_cause_id(gap->cause)));
	}
	json_put(top, "gaps_dropped", json_count((double)(gaps->count - gaps->nr_listed)));
}

void history_put_json(struct json_object *top, const struct report *report)
{
	const struct history *history = report->history;
	struct json_object *episodes, *sharing, *worst;

	json_put(top, "from", time_of(history_start(history)));
	episodes = json_put_array(top, "episodes");
	sharing = json_put_array(top, "sharing");
	for (size_t i = 0; i < history->nr_episodes; i++) {
		const struct episode *episode = &history->episodes[i];

		if (episode->verdict == VERDICT_CLEAR)
			json_object_array_add(sharing, sharing_json(report, episode));
		else
			json_object_array_add(episodes,
					      episode_json(episode, episode_name(episode)));
	}

	json_put(top, "sharing_dropped", json_count((double)history->incidents_dropped));

	worst = json_put_array(top, "worst");
	for_each_entry(minute, history->worst)
		if (minute->peak.share.max)
			json_object_array_add(worst,
					      episode_json(minute, verdict_name(minute->verdict)));
	put_changes(top, history);
	put_gaps(top, &history->gaps);
}
