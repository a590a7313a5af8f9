/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes and reads a sample's workload: its actors and its rows, each by column. */
#ifndef RECORD_WORKLOAD_H
#define RECORD_WORKLOAD_H

#include "record/fields.h"

/* The words for enum untraced, up to a NULL. */
extern const char *const untraced_reasons[];

/* record/tables.h says what @packed means. */
struct json_object *workload_write(const struct workload_time *workload, bool packed);

/* Leaves @sample with no workload if @object is NULL. */
bool workload_read(struct sample *sample, struct json_object *object, struct damage *damage);

#endif
