/* SPDX-License-Identifier: GPL-2.0-only */
/* A report in words, for every view. The ids are for programs, and never change. */
#ifndef VIEW_WORDS_H
#define VIEW_WORDS_H

#include "view/say.h"

/* The verdict's reason, in a sentence. */
const char *summary_text(const struct report *report);

/* The victim and the holder may be NULL. */
struct finding_text {
	const char *text, *victim, *holder;
};

const char *finding_id(enum finding_id id);
struct finding_text finding_text(const struct report *report, const struct finding *finding);

#define for_each_cause(cause, finding)                         \
	for (enum cause cause = 0; cause < NR_CAUSES; cause++) \
		if (((finding)->present.mask | (finding)->gone.mask) & BIT(cause))

/* A cause that has gone is told in the past tense. */
const char *cause_id(enum cause cause);
const char *cause_text(const struct report *report, const struct finding *finding,
		       enum cause cause);

/* The commands are for a root shell. They, the boot parameters and @lasts may be NULL. */
struct fix_text {
	const char *id, *text, *price;
	const char *command, *undo_command;
	const char *boot_add, *boot_remove, *boot_command;
	const char *lasts, *keep_command;
	const char *undo; /* the same as undo_command where that undoes all of it, and else prose */
};

struct fix_text fix_text(const struct report *report, const struct finding *finding,
			 const struct fix *fix);

/* How to measure a finding's cost: on the user's own work, and with our loop. Both may be NULL. */
struct experiment_text {
	const char *text, *command;
};

struct experiment_text experiment_text(const struct report *report, const struct finding *finding);

/* Moves on to the next note that applies, from a zeroed one. Returns false after the last. */
struct note {
	const char *id, *text;
	bool moot_too; /* programs also get the notes that people can do without */
	int next;
};

bool next_note(const struct report *report, struct note *note);

#endif
