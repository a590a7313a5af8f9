/* SPDX-License-Identifier: GPL-2.0-only */
/* A report as CSV: a row for each CPU. */
#ifndef VIEW_DATA_CSV_H
#define VIEW_DATA_CSV_H

#include <stdio.h>

#include "view/table/layout.h"

/* Writes the preamble with the @first report. */
void csv_print(const struct report *report, const struct layout *layout, bool first, FILE *out);

/* --per-thread: a row for each of the workload's threads instead. */
void csv_print_threads(const struct report *report, bool first, FILE *out);

/* Prints one cell, so that a spreadsheet takes it as text. */
void csv_print_text(const char *text, FILE *out);

#endif
