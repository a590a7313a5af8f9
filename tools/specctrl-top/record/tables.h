/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A table is an array of structs in a sample, such as a workload's rows. In JSON it is an object of
 * columns. In a compact recording the large ones are packed instead, and follow the frame's line.
 */
#ifndef RECORD_TABLES_H
#define RECORD_TABLES_H

#include "record/columns.h"

/* Puts the table in @object. One that is @packed is a string of bytes there, and must be moved. */
void table_write(const struct field *fields, struct rows rows, struct json_object *object,
		 const char *name, bool packed);
bool table_read(const struct field *fields, struct rows rows, struct json_object *object,
		const char *name, struct damage *damage);

/* These move the packed tables of a workload's object, which may be NULL, out of it and back. */
void tables_move_out(struct json_object *workload, FILE *out);
bool tables_move_in(struct json_object *workload, struct cursor *cursor, struct damage *damage);

#endif
