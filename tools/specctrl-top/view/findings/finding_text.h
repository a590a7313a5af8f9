/* SPDX-License-Identifier: GPL-2.0-only */
/* A finding in words, for every view. The ids are for programs, and never change. */
#ifndef VIEW_FINDINGS_FINDING_TEXT_H
#define VIEW_FINDINGS_FINDING_TEXT_H

#include "view/fixes/fix_text.h"

/* The victim and the sibling may be NULL. */
struct finding_text {
	const char *text, *victim, *sibling;
};

struct finding_words {
	struct finding_text (*tell)(const struct report *report, const struct finding *finding);

	/* These are for a reader who is new to the subject, and any may be NULL. */
	const char *happened, *may_happen, *meaning;
};

static inline const char *finding_id(enum finding_id id)
{
	return finding_kinds[id].id;
}

const struct finding_words *finding_words(enum finding_id id);
struct finding_text finding_text(const struct report *report, const struct finding *finding);

#define for_each_cause(cause, finding)                         \
	for (enum cause cause = 0; cause < NR_CAUSES; cause++) \
		if (((finding)->present.mask | (finding)->gone.mask) & BIT(cause))

/* A cause that has gone is told in the past tense. */
const char *cause_id(enum cause cause);
const char *cause_text(const struct report *report, const struct finding *finding,
		       enum cause cause);

/* How to measure a finding's cost: on the user's own work, and with our loop. Both may be NULL. */
struct experiment_text {
	const char *text, *command;
};

struct experiment_text experiment_text(const struct report *report, const struct finding *finding);

#endif
