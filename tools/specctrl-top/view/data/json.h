/* SPDX-License-Identifier: GPL-2.0-only */
/* A report in JSON. Fields may be added, but never renamed or given a new meaning. */
#ifndef VIEW_DATA_JSON_H
#define VIEW_DATA_JSON_H

#include "lib/json.h"
#include "model/history.h"
#include "view/table/layout.h"

#define JSON_FORMAT 1

void json_print(const struct report *report, const struct layout *layout, bool first, FILE *out);

/* The object that json_print() prints. */
struct json_object *json_report(const struct report *report);

/* Adds "neighbours", "workload" and "threads". */
void workload_put_json(struct json_object *top, const struct report *report);

/* Adds "ran", "waited", "shared" and their like. */
void workload_put_sums(struct json_object *object, const struct report *report,
		       const struct sums *sums);

/* Adds to a finding about its neighbours what other findings do not have. */
void workload_put_finding(struct json_object *object, const struct finding *finding);

/* Adds "from", "episodes", "sharing", "worst", "changes" and "changes_dropped". */
void history_put_json(struct json_object *top, const struct history *history);

/* Does nothing for a report without sleeps. */
void sleeps_put_json(struct json_object *top, const struct report *report);

#endif
