// SPDX-License-Identifier: GPL-2.0-only
/* Reads structs from JSON, by the table of fields, and trusts nothing. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "lib/text.h"
#include "record/fields.h"

bool damaged(struct damage *damage, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(damage->what, sizeof(damage->what), format, args);
	va_end(args);
	*damage->where = '\0';
	return false;
}

bool damaged_in(struct damage *damage, const char *name)
{
	char inner[sizeof(damage->where)];

	text_set(inner, damage->where);
	text_set(damage->where, name);
	if (*inner)
		text_add(damage->where, ".", "%s", inner);
	return false;
}

static bool expected(struct damage *damage, const char *what, struct json_object *value)
{
	return damaged(damage, "should be %s, not %.40s", what,
		       json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN));
}

static const char *string_of(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

static uint64_t most_of(const struct field *field)
{
	int spare_bits = 64 - 8 * (int)field->size + (field->type != FIELD_UNSIGNED);

	return field->most ? (uint64_t)field->most : UINT64_MAX >> spare_bits;
}

struct range field_range(const struct field *field)
{
	uint64_t choices = 0;

	switch (field->type) {
	case FIELD_BOOLEAN:
		return (struct range){ 0, 1 };
	case FIELD_CHOICE:
		while (field->choices[choices])
			choices++;
		return (struct range){ 0, choices - 1 };
	default:
		return (struct range){ field->least, most_of(field) - (uint64_t)field->least };
	}
}

static bool read_number(const struct field *field, void *member, struct json_object *value,
			struct damage *damage)
{
	uint64_t most = most_of(field);
	char range[80];

	if (json_object_is_type(value, json_type_int)) {
		/* Each of these is clamped to its own type. */
		int64_t low = json_object_get_int64(value);
		uint64_t high = json_object_get_uint64(value);

		if (low >= field->least && high <= most)
			return field_store(field, member, low < 0 ? low : (int64_t)high);
	}
	/* jq writes large numbers as 1.7e+18. A long double holds any 64-bit one exactly. */
	if (json_object_is_type(value, json_type_double)) {
		long double number = strtold(json_object_get_string(value), NULL);

		if (number >= field->least && number <= most && number == truncl(number))
			return field_store(field, member,
					   number < 0 ? (int64_t)number :
							(int64_t)(uint64_t)number);
	}
	if (field->type == FIELD_LATENCY && text_is(string_of(value) ?: "", "any"))
		return field_store(field, member, LATENCY_ANY);

	snprintf(range, sizeof(range), "a whole number from %" PRId64 " to %" PRIu64, field->least,
		 most);
	return expected(damage, range, value);
}

static bool read_choice(const struct field *field, void *member, struct json_object *value,
			struct damage *damage)
{
	char words[96] = "";

	for (int i = 0; field->choices[i]; i++)
		if (text_is(string_of(value) ?: "", field->choices[i]))
			return field_store(field, member, i);
	for (int i = 0; field->choices[i]; i++)
		text_add(words, field->choices[i + 1] ? ", " : " or ", "%s", field->choices[i]);
	return expected(damage, words, value);
}

static bool read_share(double *share, struct json_object *value, struct damage *damage)
{
	bool is_number = json_object_is_type(value, json_type_double) ||
			 json_object_is_type(value, json_type_int);

	*share = json_object_get_double(value);
	return (is_number && *share >= 0 && *share <= 1) ||
	       expected(damage, "a number from 0 to 1", value);
}

static void forget(const struct field *field, struct rows rows)
{
	for (int i = 0; i < rows.count; i++) {
		if (field->type == FIELD_TEXT || field->type == FIELD_CPUS)
			memset(row(rows, i), 0, field->size);
		else
			field_store(field, row(rows, i), field->unknown);
	}
}

static bool read_value(const struct field *field, void *member, struct json_object *value,
		       struct damage *damage)
{
	if (!value && !field->required) {
		forget(field, (struct rows){ member, 0, 1 });
		return true;
	}

	switch (field->type) {
	case FIELD_BOOLEAN:
		if (!json_object_is_type(value, json_type_boolean))
			return expected(damage, "true or false", value);
		return field_store(field, member, json_object_get_boolean(value));
	case FIELD_CHOICE:
		return read_choice(field, member, value, damage);
	case FIELD_SHARE:
		return read_share(member, value, damage);
	case FIELD_TEXT:
		memset(member, 0, field->size);
		text_copy(member, field->size, string_of(value));
		return string_of(value) || expected(damage, "a string", value);
	case FIELD_CPUS:
		return (string_of(value) && !cpuset_parse_list(member, string_of(value))) ||
		       expected(damage, "a list of CPUs", value);
	default:
		return read_number(field, member, value, damage);
	}
}

static bool read_array(const struct field *field, struct rows rows, struct json_object *array,
		       struct damage *damage)
{
	size_t room = field->size / field->element_size;

	if (array && !json_object_is_type(array, json_type_array))
		return expected(damage, "an array", array);
	if (array && json_object_array_length(array) > room)
		return damaged(damage, "has more than %zu elements", room);

	for (size_t i = 0; i < room; i++)
		if (!fields_read(field->members, rows_at(rows, i * field->element_size),
				 array ? json_object_array_get_idx(array, i) : NULL, damage))
			return false;
	return true;
}

static bool read_column(const struct field *field, struct rows rows, struct json_object *column,
			struct damage *damage)
{
	bool each = json_object_is_type(column, json_type_array);

	if (field->type == FIELD_STRUCT)
		return fields_read(field->members, rows, column, damage);
	if (field->type == FIELD_ARRAY)
		return read_array(field, rows, column, damage);
	if (!column) {
		forget(field, rows);
		return true;
	}
	if (each && json_object_array_length(column) != (size_t)rows.count)
		return damaged(damage, "has %zu values, and should have %d",
			       json_object_array_length(column), rows.count);

	for (int i = 0; i < rows.count; i++)
		if (!read_value(field, row(rows, i),
				each ? json_object_array_get_idx(column, i) : column, damage))
			return false;
	return true;
}

bool fields_read(const struct field *fields, struct rows rows, struct json_object *object,
		 struct damage *damage)
{
	if (object && !json_object_is_type(object, json_type_object))
		return expected(damage, "an object", object);

	for (const struct field *field = fields; field->name; field++) {
		struct json_object *column = json_object_object_get(object, field->name);

		if (object && !column && field->required)
			damaged(damage, "is missing");
		else if (read_column(field, rows_at(rows, field->offset), column, damage))
			continue;
		return damaged_in(damage, field->name);
	}
	return true;
}

bool fields_read_table(const struct field *fields, struct rows rows, struct json_object *object,
		       const char *name, struct damage *damage)
{
	struct json_object *table = json_object_object_get(object, name);

	if (!table && rows.count)
		damaged(damage, "is missing");
	else if (fields_read(fields, rows, table, damage))
		return true;
	return damaged_in(damage, name);
}
