/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives the members of our structs their names in a recording, for its writer and its reader. */
#ifndef RECORD_FIELDS_H
#define RECORD_FIELDS_H

#include "lib/json.h"
#include "model/sample.h"

enum field_type {
	FIELD_BOOLEAN,
	FIELD_UNSIGNED,
	FIELD_SIGNED,
	FIELD_LATENCY, /* It is signed, and has a word for LATENCY_ANY. */
	FIELD_CHOICE,
	FIELD_SHARE,
	FIELD_TEXT,
	FIELD_CPUS,
	FIELD_STRUCT,
	FIELD_ARRAY, /* Its elements are structs. */
};

/* A table of these ends with one that has no name. */
struct field {
	const char *name;
	enum field_type type;
	size_t offset, size;
	size_t element_size;	     /* Only an array has this. */
	const struct field *members; /* These describe a struct, or an array's elements. */
	const char *const *choices;  /* These are an enum's words, up to a NULL. */
	int64_t unknown;	     /* A number that is absent or null reads as this. */
	int64_t least, most;	     /* With no @most, whatever fits is allowed. */
	bool required;		     /* Its zero would pass for a measurement. */
};

extern const struct field header_fields[], machine_fields[], cpu_fields[], sample_fields[],
	cpu_sample_fields[], thread_fields[];

/*
 * These structs lie @stride apart. They are written by column: a field is an array with a value
 * for each of them, or one value if they all agree, or absent if none of them knows it.
 */
struct rows {
	char *first;
	size_t stride;
	int count;
};

#define ROWS(array, count) ((struct rows){ (char *)(array), sizeof(*(array)), count })

static inline struct rows rows_at(struct rows rows, size_t offset)
{
	rows.first += offset;
	return rows;
}

static inline void *row(struct rows rows, int index)
{
	return rows.first + index * rows.stride;
}

/* These are for fields that are numbers, choices or booleans. The second returns true. */
static inline int64_t field_load(const struct field *field, const void *member)
{
	if (field->size == sizeof(bool))
		return *(const bool *)member;
	if (field->size == sizeof(int64_t))
		return *(const int64_t *)member;
	if (field->type == FIELD_SIGNED)
		return *(const int32_t *)member;
	return *(const uint32_t *)member;
}

static inline bool field_store(const struct field *field, void *member, int64_t number)
{
	if (field->size == sizeof(bool))
		*(bool *)member = number;
	else if (field->size == sizeof(int32_t))
		*(int32_t *)member = (int32_t)number;
	else
		*(int64_t *)member = number;
	return true;
}

/* The values that such a field may have. */
struct range {
	int64_t least;
	uint64_t width;
};

struct range field_range(const struct field *field);

/* This says why a line cannot be read. */
struct damage {
	char where[96]; /* It is a path such as "cpus.thread.pid". */
	char what[160];
};

/* Says @what, and returns false. */
__printf(2, 3) bool damaged(struct damage *damage, const char *format, ...);

/* Puts the damage inside the field @name, and returns false. */
bool damaged_in(struct damage *damage, const char *name);

struct json_object *fields_write(const struct field *fields, struct rows rows);

/* Sets every field of @rows. @object may be NULL, and may have members that we do not know. */
bool fields_read(const struct field *fields, struct rows rows, struct json_object *object,
		 struct damage *damage);

/* These keep @rows as the member @name of @object, which is absent where there are none. */
void fields_write_table(const struct field *fields, struct rows rows, struct json_object *object,
			const char *name);
bool fields_read_table(const struct field *fields, struct rows rows, struct json_object *object,
		       const char *name, struct damage *damage);

#endif
