/* SPDX-License-Identifier: GPL-2.0-only */
/* A report's headline in words. advise/headline.c has chosen it, and nothing here chooses. */
#ifndef VIEW_REPORT_HEADLINE_TEXT_H
#define VIEW_REPORT_HEADLINE_TEXT_H

#include "view/report/explain.h"

/* The answer on one topic: "affected" or "noisy", and why in a sentence or two. */
struct topic_text {
	const char *word, *text;
};

struct topic_text topic_text(const struct report *report, enum topic topic);

static inline enum topic other_topic(enum topic topic)
{
	return topic == TOPIC_IBRS ? TOPIC_NEIGHBOURS : TOPIC_IBRS;
}

/* Whether the topic that does not lead is worth its line. */
bool other_topic_matters(const struct report *report);

/* "cache was held back by an idle CPU beside it", for a reader who has never heard of IBRS. */
const char *headline_title(const struct report *report);

/* "It began at 03:10:00, and still went on at the end, 2m later." It is NULL with no history. */
const char *headline_when(const struct report *report);

/* Who suffered, by whom, when and why. */
void explain_headline(const struct report *report, struct reader *reader);

/* The first fix in one line, or NULL. Unless it is NULL, @is_command tells what that is. */
const char *headline_fix_line(const struct report *report, bool *is_command);

#endif
