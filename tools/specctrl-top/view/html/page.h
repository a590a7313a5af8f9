/* SPDX-License-Identifier: GPL-2.0-only */
/* What every page has: its head, the box that opens it, and its foot. */
#ifndef VIEW_HTML_PAGE_H
#define VIEW_HTML_PAGE_H

#include <stdio.h>

/* The look of an answer. Each has a mark and a word too, so none relies on its colour. */
enum tone {
	TONE_GOOD,
	TONE_UNSURE,
	TONE_WARNING,
	TONE_BAD,
};

/* Opens the page and its first box, which html_section_end() closes. */
void page_begin(FILE *out, const char *about, enum tone tone, const char *headline);

/* "IBRS: affected" */
void page_badge(FILE *out, enum tone tone, const char *subject, const char *word);

/* @names lists the kinds of names from the machine that the page holds, or is NULL. */
void page_end(FILE *out, const char *names);

#endif
