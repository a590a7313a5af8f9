/* SPDX-License-Identifier: GPL-2.0-only */
/* The sections of a report's page. Each writes nothing if the report has nothing for it. */
#ifndef VIEW_HTML_SECTIONS_H
#define VIEW_HTML_SECTIONS_H

#include <stdio.h>

#include "model/report.h"

/* This one opens the page. */
void section_answer(const struct report *report, FILE *out);

void section_timeline(const struct report *report, FILE *out);
void section_stalls(const struct report *report, FILE *out);
void section_cores(const struct report *report, FILE *out);
void section_tenants(const struct report *report, FILE *out);
void section_threads(const struct report *report, FILE *out);
void section_sleeps(const struct report *report, FILE *out);

/* The report must have a fix. With @name_finding, this says what it is for. */
void put_first_fix(const struct report *report, bool name_finding, FILE *out);

/* One CPU's time as a bar, and the legend for such bars. */
void cpu_bar(const struct report *report, int cpu, FILE *out);
void cpu_bar_legend(FILE *out);

/* Lists the kinds of names from the machine that a page on one report, or on two, may hold. */
const char *say_names_held(const struct report *first, const struct report *second);

#endif
