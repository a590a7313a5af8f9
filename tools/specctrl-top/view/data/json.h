/* SPDX-License-Identifier: GPL-2.0-only */
/* A report in JSON. Fields may be added, but never renamed or given a new meaning. */
#ifndef VIEW_DATA_JSON_H
#define VIEW_DATA_JSON_H

#include "lib/json.h"
#include "model/history.h"
#include "view/table/layout.h"
#include "view/table/thread_columns.h"

#define JSON_FORMAT 1

void json_print(const struct report *report, const struct layout *layout, bool first, FILE *out);

/* The object that json_print() prints. */
struct json_object *json_report(const struct report *report);

/* Adds "neighbours", "workload", "threads", "stalls" and "victims". */
void workload_put_json(struct json_object *top, const struct report *report);

/* Adds the columns of a mask of sorts, such as COLUMN_OF_TIME. */
void workload_put_columns(struct json_object *object, const struct report *report,
			  const struct thread_group *group, unsigned int sorts);

/* It is NULL for an actor that has none. */
struct json_object *workload_tenant_json(const struct actor *actor);

/* Adds "kind", and whatever names an actor of that kind. */
void workload_put_actor(struct json_object *object, const struct report *report,
			const struct actor *actor);

/* Adds to a finding about its neighbours what other findings do not have. */
void workload_put_finding(struct json_object *object, const struct report *report,
			  const struct finding *finding);

/* Adds "from", "episodes", "sharing", "worst", "changes" and "changes_dropped". */
void history_put_json(struct json_object *top, const struct report *report);

/* Does nothing for a report without sleeps. */
void sleeps_put_json(struct json_object *top, const struct report *report);

/* Adds "answer". */
void headline_put_json(struct json_object *top, const struct report *report);

#endif
