/* SPDX-License-Identifier: GPL-2.0-only */
/* What is said of a report as a whole: its summary, and its notes. */
#ifndef VIEW_REPORT_REPORT_TEXT_H
#define VIEW_REPORT_REPORT_TEXT_H

#include "view/findings/finding_text.h"

/* The verdict's reason, in a sentence. */
const char *summary_text(const struct report *report);

/* Moves on to the next note that applies, from a zeroed one. Returns false after the last. */
struct note {
	const char *id, *text;
	bool include_irrelevant; /* programs also get the notes that people can do without */
	int next;
};

bool next_note(const struct report *report, struct note *note);

#endif
