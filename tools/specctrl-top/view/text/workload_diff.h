/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload in two runs: its outcomes in words, the cells of its table, and its JSON. */
#ifndef VIEW_TEXT_WORKLOAD_DIFF_H
#define VIEW_TEXT_WORKLOAD_DIFF_H

#include "lib/json.h"
#include "model/diff.h"

/* Why the workload has that outcome, in a sentence for each reason. */
const char *workload_diff_text(const struct diff *diff, enum harm harm);

#define MAX_NAME_COLUMNS 10

/* The lines of the table are the names that matter most, then the whole. NULL follows the last. */
const struct name_diff *workload_diff_next_line(const struct diff *diff,
						const struct name_diff *line);

/* Returns how many there are. A @line of NULL gives the headings. */
int workload_diff_cells(const struct diff *diff, const struct name_diff *line,
			const char *cells[MAX_NAME_COLUMNS]);

void workload_diff_print_table(const struct diff *diff, FILE *out);

/* Adds "neighbours", "neighbours_summary", "workload" and "threads". */
void workload_diff_put_json(struct json_object *top, const struct diff *diff);

#endif
