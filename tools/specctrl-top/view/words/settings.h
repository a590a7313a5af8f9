/* SPDX-License-Identifier: GPL-2.0-only */
/* A machine's settings, each in a few words. Two that read differently are a change. */
#ifndef VIEW_WORDS_SETTINGS_H
#define VIEW_WORDS_SETTINGS_H

#include "view/words/say.h"

struct changed_setting {
	const char *id;
	const char *before, *after; /* NULL for unknown */
	int next;
};

/* Moves on to the next setting that differs, from a zeroed one. Returns false after the last. */
bool next_changed_setting(const struct report *before, const struct report *after,
			  struct changed_setting *change);

/* The same for every setting of one report. Each value is in @after. */
bool next_setting(const struct report *report, struct changed_setting *setting);

#endif
