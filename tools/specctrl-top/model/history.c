// SPDX-License-Identifier: GPL-2.0-only
#include "model/history.h"

#include <stdlib.h>

#include "lib/fail.h"

struct history *history_new(struct moment start)
{
	struct history *history = must_calloc(1, sizeof(*history));

	history->points[history->nr_points++].moment = start;
	history->stride = 1;
	return history;
}

void history_free(struct history *history)
{
	if (!history)
		return;
	for (int i = 0; i < history->nr_changes; i++) {
		free(history->changes[i].before);
		free(history->changes[i].after);
	}
	free(history->episodes);
	free(history->cpus);
	free(history);
}

void history_add_step(struct history *history, struct moment to, const struct peak peaks[NR_SERIES])
{
	struct point point = history->points[history->nr_points - 1];
	double ns = to.ns - point.moment.ns;

	for (int series = 0; series < NR_SERIES; series++)
		span_add(&point.ns[series], (struct span){ peaks[series].share.min * ns,
							   peaks[series].share.max * ns });
	point.moment = to;

	if (history->nr_steps == history->stride * (MAX_POINTS - 1)) {
		history->nr_points = MAX_POINTS / 2 + 1;
		history->stride *= 2;
		for (long i = 1; i < history->nr_points; i++)
			history->points[i] = history->points[2 * i];
	}
	if (!(history->nr_steps++ % history->stride))
		history->nr_points++;
	history->points[history->nr_points - 1] = point;
}

static void join(struct episode *episode, const struct episode *later)
{
	episode->to = later->to;
	if (peak_exceeds(&later->peak, &episode->peak)) {
		episode->series = later->series;
		episode->peak = later->peak;
	}
}

static struct episode *append(struct history *history, const struct episode *episode)
{
	history->episodes =
		must(reallocarray(history->episodes, history->nr_episodes + 1, sizeof(*episode)));
	history->episodes[history->nr_episodes++] = *episode;
	return history->episodes;
}

void history_remove_episode(struct history *history, size_t index)
{
	struct episode *episode = &history->episodes[index];

	memmove(episode, episode + 1, (--history->nr_episodes - index) * sizeof(*episode));
}

void history_add_episode(struct history *history, const struct episode *episode)
{
	size_t first = 0, second = 0, last = 0, count = 0;
	double shortest_ns = INFINITY;
	struct episode *all = append(history, episode);

	for (size_t i = 0; i < history->nr_episodes; i++) {
		if (all[i].verdict != episode->verdict || all[i].incident.lost_ns)
			continue;
		if (count++ && all[i].from.ns - all[last].to.ns < shortest_ns) {
			shortest_ns = all[i].from.ns - all[last].to.ns;
			first = last;
			second = i;
		}
		last = i;
	}
	if (shortest_ns > LONGEST_PAUSE_NS && count <= MAX_EPISODES)
		return;
	join(&all[first], &all[second]);
	history_remove_episode(history, second);
}

bool episode_is_of(const struct episode *episode, const struct actor *victim)
{
	const struct incident *incident = &episode->incident;

	return incident->lost_ns &&
	       (victim ? !actor_compare(&incident->victim, victim) : !incident->victim.kind);
}

struct actor victim_of_group(const struct thread_group *group)
{
	if (!group->actor)
		return (struct actor){};
	return group->is_tenant ? actor_rest_of_tenant(group->actor) : *group->actor;
}

bool episode_is_of_group(const struct episode *episode, const struct thread_group *group)
{
	const struct actor *victim = &episode->incident.victim;

	if (!group->is_tenant)
		return episode_is_of(episode, group->actor);
	return episode->incident.lost_ns && victim->kind == ACTOR_OTHER &&
	       !group_compare(GROUP_BY_TENANT, victim, group->actor);
}

const struct episode *worst_incident(const struct report *report, const struct thread_group *thread)
{
	const struct episode *worst = NULL;

	for_each_episode(episode, report->history)
		if (episode_is_of_group(episode, thread) &&
		    (!worst || episode->incident.lost_ns > worst->incident.lost_ns))
			worst = episode;
	return worst;
}

double incidents_time(const struct report *report, const struct thread_group *thread,
		      enum finding_id id)
{
	double ns = 0;

	for_each_episode(episode, report->history)
		if (episode->incident.kind == id && episode_is_of_group(episode, thread))
			ns += episode->incident.lost_ns;
	return ns;
}

static const struct actor *victim_of(const struct episode *episode)
{
	return episode->incident.victim.kind ? &episode->incident.victim : NULL;
}

static void join_incident(struct episode *episode, const struct episode *later)
{
	struct incident *incident = &episode->incident;

	/* A step is in two seconds, and may be told with each. */
	if (later->to.ns <= episode->to.ns)
		return;
	join(episode, later);
	if (incident->kind == FINDING_STALL)
		incident->kind = later->incident.kind;
	incident->lost_ns += later->incident.lost_ns;
	incident->longest_stall_ns = greater(incident->longest_stall_ns,
					     later->incident.longest_stall_ns);
}

static bool victim_has_another(const struct history *history, const struct episode *episode)
{
	for_each_episode(other, history)
		if (other != episode && episode_is_of(other, victim_of(episode)))
			return true;
	return false;
}

static enum series most_frequent_series(const struct history *history)
{
	int lead = 0;

	for_each_episode(episode, history)
		if (episode->incident.lost_ns)
			lead += episode->series == SERIES_SHARED ? 1 : -1;
	return lead >= 0 ? SERIES_SHARED : SERIES_WAITED;
}

/* On a busy machine sharing goes on for hours, and would leave no room for any stall. */
static void drop_least_incident(struct history *history)
{
	const struct episode *least = NULL, *least_spare = NULL;
	enum series series = most_frequent_series(history);

	for_each_episode(episode, history) {
		double ns = episode->series == series ? episode->incident.lost_ns : 0;

		if (ns && (!least || ns < least->incident.lost_ns))
			least = episode;
		if (ns && (!least_spare || ns < least_spare->incident.lost_ns) &&
		    victim_has_another(history, episode))
			least_spare = episode;
	}
	history_remove_episode(history, (least_spare ?: least) - history->episodes);
	history->incidents_dropped++;
}

void history_add_incident(struct history *history, const struct episode *episode)
{
	size_t count = 0;

	for (size_t i = 0; i < history->nr_episodes; i++) {
		struct episode *earlier = &history->episodes[i];

		count += !!earlier->incident.lost_ns;
		if (episode->from.ns - earlier->to.ns > LONGEST_PAUSE_NS ||
		    earlier->series != episode->series ||
		    !episode_is_of(earlier, victim_of(episode)) ||
		    actor_compare(&earlier->incident.culprit, &episode->incident.culprit))
			continue;
		join_incident(earlier, episode);
		return;
	}
	if (count == MAX_EPISODES)
		drop_least_incident(history);
	append(history, episode);
}

void history_add_change(struct history *history, struct moment from, const char *id,
			const char *before, const char *after)
{
	if (history->nr_changes == MAX_CHANGES) {
		history->changes_dropped++;
		return;
	}
	history->changes[history->nr_changes++] = (struct setting_change){
		.from = from,
		.to = history_end(history),
		.id = id,
		.before = before ? must(strdup(before)) : NULL,
		.after = after ? must(strdup(after)) : NULL,
	};
}

struct span history_share(const struct history *history, int index, enum series series)
{
	const struct point *to = &history->points[index], *from = to - 1;
	double ns = to->moment.ns - from->moment.ns;

	if (ns <= 0)
		return SPAN_NONE;
	return (struct span){ (to->ns[series].min - from->ns[series].min) / ns,
			      (to->ns[series].max - from->ns[series].max) / ns };
}
