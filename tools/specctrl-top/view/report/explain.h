/* SPDX-License-Identifier: GPL-2.0-only */
/* A report in words: labelled paragraphs, for whoever lays them out. */
#ifndef VIEW_REPORT_EXPLAIN_H
#define VIEW_REPORT_EXPLAIN_H

#include <stdio.h>

#include "view/report/report_text.h"

enum paragraph_style {
	PARAGRAPH_HEADING,
	PARAGRAPH_TEXT,
	/* These are to be copied, and so are never broken. */
	PARAGRAPH_COMMAND,
	PARAGRAPH_ARGUMENTS, /* for another command, or for the kernel */
};

static inline bool paragraph_is_literal(enum paragraph_style style)
{
	return style == PARAGRAPH_COMMAND || style == PARAGRAPH_ARGUMENTS;
}

struct reader {
	void (*paragraph)(struct reader *reader, enum paragraph_style style, const char *label,
			  const char *text);
};

/* Does nothing if @text is NULL. */
static inline void explain_paragraph(struct reader *reader, enum paragraph_style style,
				     const char *label, const char *text)
{
	if (text)
		reader->paragraph(reader, style, label, text);
}

/* A fix, whole: its commands, how long it lasts, its price and its undo. */
void explain_fix(const struct report *report, const struct finding *finding, const struct fix *fix,
		 struct reader *reader);

void explain_finding(const struct report *report, const struct finding *finding,
		     struct reader *reader);

/* These are parts of that. */
void explain_sibling(const struct report *report, const struct finding *finding,
		     struct reader *reader);
void explain_causes(const struct report *report, const struct finding *finding,
		    struct reader *reader);

/* "remove idle=poll and add intel_idle.ibrs_off=1", or NULL. */
const char *say_boot_change(const struct fix_text *fix);

/* "legacy IBRS; idle driver intel_idle; sources sysfs, bpf" */
const char *explain_machine(const struct report *report);

#endif
