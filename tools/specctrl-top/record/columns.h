/* SPDX-License-Identifier: GPL-2.0-only */
/* Packs an array of structs by column, each as its difference from an earlier array's. */
#ifndef RECORD_COLUMNS_H
#define RECORD_COLUMNS_H

#include "record/fields.h"

/* @fields are numbers and texts, however deep. @base has as many as @rows, and the same stride. */
void columns_write(const struct field *fields, struct rows rows, const void *base, FILE *out);

/* The bytes that are still to be read. */
struct cursor {
	const char *at, *end;
};

/* These return NULL if the data ends first. */
const void *cursor_take(struct cursor *cursor, size_t size);
const char *cursor_take_text(struct cursor *cursor);

/* @rows come as that base, and this adds the differences. It stops at the end, or after a NUL. */
bool columns_read(const struct field *fields, struct rows rows, struct cursor *cursor,
		  struct damage *damage);

#endif
