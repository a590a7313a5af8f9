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

void history_add_episode(struct history *history, const struct episode *episode)
{
	size_t first = 0, second = 0, last = 0, count = 0;
	double shortest_ns = INFINITY;
	struct episode *all;

	all = must(reallocarray(history->episodes, history->nr_episodes + 1, sizeof(*all)));
	history->episodes = all;
	all[history->nr_episodes++] = *episode;

	for (size_t i = 0; i < history->nr_episodes; i++) {
		if (all[i].verdict != episode->verdict)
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
	memmove(&all[second], &all[second + 1], (--history->nr_episodes - second) * sizeof(*all));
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
