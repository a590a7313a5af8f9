// SPDX-License-Identifier: GPL-2.0-only
#include "model/story.h"

#include <stdlib.h>

#include "lib/fail.h"

/* A pause that is no longer than this does not end an episode. */
#define LONGEST_PAUSE_NS (10.0 * NSEC_PER_SEC)

struct story *story_new(struct moment start)
{
	struct story *story = must_calloc(1, sizeof(*story));

	story->points[story->nr_points++].moment = start;
	story->stride = 1;
	return story;
}

void story_free(struct story *story)
{
	if (!story)
		return;
	for (int i = 0; i < story->nr_changes; i++) {
		free(story->changes[i].before);
		free(story->changes[i].after);
	}
	free(story->episodes);
	free(story);
}

void story_add_step(struct story *story, struct moment to, const struct peak peaks[NR_SERIES])
{
	struct point point = story->points[story->nr_points - 1];
	double ns = to.ns - point.moment.ns;

	for (int series = 0; series < NR_SERIES; series++)
		span_add(&point.ns[series], (struct span){ peaks[series].share.min * ns,
							   peaks[series].share.max * ns });
	point.moment = to;

	if (story->nr_steps == story->stride * (MAX_POINTS - 1)) {
		story->nr_points = MAX_POINTS / 2 + 1;
		story->stride *= 2;
		for (long i = 1; i < story->nr_points; i++)
			story->points[i] = story->points[2 * i];
	}
	if (!(story->nr_steps++ % story->stride))
		story->nr_points++;
	story->points[story->nr_points - 1] = point;
}

static void join(struct episode *episode, const struct episode *later)
{
	episode->to = later->to;
	if (peak_exceeds(&later->peak, &episode->peak)) {
		episode->series = later->series;
		episode->peak = later->peak;
	}
}

void story_add_episode(struct story *story, const struct episode *episode)
{
	size_t first = 0, second = 0, last = 0, count = 0;
	double shortest_ns = INFINITY;
	struct episode *all;

	all = must(reallocarray(story->episodes, story->nr_episodes + 1, sizeof(*all)));
	story->episodes = all;
	all[story->nr_episodes++] = *episode;

	for (size_t i = 0; i < story->nr_episodes; i++) {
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
	memmove(&all[second], &all[second + 1], (--story->nr_episodes - second) * sizeof(*all));
}

void story_add_change(struct story *story, struct moment from, const char *id, const char *before,
		      const char *after)
{
	if (story->nr_changes == MAX_CHANGES) {
		story->changes_dropped++;
		return;
	}
	story->changes[story->nr_changes++] = (struct setting_change){
		.from = from,
		.to = story_end(story),
		.id = id,
		.before = before ? must(strdup(before)) : NULL,
		.after = after ? must(strdup(after)) : NULL,
	};
}

struct span story_share(const struct story *story, int index, enum series series)
{
	const struct point *to = &story->points[index], *from = to - 1;
	double ns = to->moment.ns - from->moment.ns;

	if (ns <= 0)
		return SPAN_NONE;
	return (struct span){ (to->ns[series].min - from->ns[series].min) / ns,
			      (to->ns[series].max - from->ns[series].max) / ns };
}
