/* SPDX-License-Identifier: GPL-2.0-only */
/* The story of a long run, in words and in JSON. */
#ifndef VIEW_STORY_H
#define VIEW_STORY_H

#include "lib/json.h"
#include "model/story.h"
#include "view/explain.h"

/* A verdict's name, or "sharing". */
const char *episode_name(const struct episode *episode);

/* "03:10:00", or "Jan 31 03:10:00" where the run is longer than a day. */
const char *story_clock(const struct story *story, struct moment moment);

/* "dma-latency none -> 2 us" */
const char *say_change(const struct setting_change *change);

/* What the averages of @report hide, as sentences to follow its summary; or NULL. */
const char *story_summary(const struct report *report);

/* Tells the @most longest episodes of each verdict, and as many other changes. */
void explain_story(const struct story *story, int most, struct reader *reader);

/* Adds "from", "episodes", "sharing", "worst", "changes" and "changes_dropped". */
void story_put_json(struct json_object *top, const struct story *story);

#endif
