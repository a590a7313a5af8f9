/* SPDX-License-Identifier: GPL-2.0-only */
/* The views that write a stream: a table for people, CSV and JSON for programs. */
#ifndef VIEW_BATCH_H
#define VIEW_BATCH_H

#include <stdio.h>

#include "view/columns.h"

#define JSON_FORMAT 1

struct layout {
	column_mask show, hide; /* with no @show, each view has its own choice */
	bool summary_only;
	bool quiet;
};

/* Each writes its preamble with the @first report. */
void table_print(const struct report *report, const struct layout *layout, bool first, FILE *out);
void csv_print(const struct report *report, const struct layout *layout, bool first, FILE *out);
void json_print(const struct report *report, const struct layout *layout, bool first, FILE *out);

/* The object that json_print() prints. */
struct json_object *json_report(const struct report *report);

#endif
