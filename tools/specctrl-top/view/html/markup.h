/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes markup. Text reaches a page only through these, and so is always escaped. */
#ifndef VIEW_HTML_MARKUP_H
#define VIEW_HTML_MARKUP_H

#include "view/report/explain.h"

/* As fprintf(), but each %s is escaped. It takes %s, %d, %zu, and %f or %g with a precision. */
__printf(2, 3) void html_put(FILE *out, const char *format, ...);

void html_section(FILE *out, const char *id, const char *heading);
void html_section_end(FILE *out);

/* Does nothing if @text is NULL. */
void html_paragraph(FILE *out, const char *text);

/* Lays out labelled paragraphs as rows. */
struct html_reader {
	struct reader reader;
	FILE *out;
};

struct html_reader html_reader(FILE *out);
void html_row(FILE *out, enum paragraph_style style, const char *label, const char *text);

/* A table that is too wide scrolls by itself. The first line holds the headings. */
void html_table(FILE *out, const char *const *headings, int count);
void html_table_line(FILE *out, const char *const *cells, int count);
void html_table_end(FILE *out);

#endif
