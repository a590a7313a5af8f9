/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes and reads a table of threads: its actors, its rows and its stalls, each by column. */
#ifndef RECORD_THREAD_TABLE_H
#define RECORD_THREAD_TABLE_H

#include "record/fields.h"

extern const struct field actor_fields[];

/* These put the table's members in @object, and take them from there. */
void thread_table_write(const struct thread_table *table, struct json_object *object, bool packed);
bool thread_table_read(struct thread_table *table, const struct cpuset *present,
		       struct json_object *object, struct damage *damage);

#endif
