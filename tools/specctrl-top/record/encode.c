// SPDX-License-Identifier: GPL-2.0-only
/* Writes structs as JSON, by the table of fields. */
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "record/fields.h"

static bool is_unknown(const struct field *field, const void *member)
{
	switch (field->type) {
	case FIELD_TEXT:
		return !*(const char *)member;
	case FIELD_CPUS:
		return cpuset_empty(member);
	default:
		return field_load(field, member) == field->unknown;
	}
}

static bool all_unknown(const struct field *fields, struct rows rows);

/* Returns the size up to the last element of which anything is known. */
static size_t used_size(const struct field *array, struct rows rows)
{
	size_t size = array->size;

	while (size && all_unknown(array->members, rows_at(rows, size - array->element_size)))
		size -= array->element_size;
	return size;
}

static bool column_unknown(const struct field *field, struct rows rows)
{
	if (field->type == FIELD_STRUCT)
		return all_unknown(field->members, rows);
	if (field->type == FIELD_ARRAY)
		return !used_size(field, rows);
	for (int i = 0; i < rows.count; i++)
		if (!is_unknown(field, row(rows, i)))
			return false;
	return true;
}

static bool all_unknown(const struct field *fields, struct rows rows)
{
	for (const struct field *field = fields; field->name; field++)
		if (!column_unknown(field, rows_at(rows, field->offset)))
			return false;
	return true;
}

static bool all_agree(const struct field *field, struct rows rows)
{
	for (int i = 1; i < rows.count; i++)
		if (field->type == FIELD_TEXT ? !text_is(rows.first, row(rows, i)) :
						memcmp(rows.first, row(rows, i), field->size) != 0)
			return false;
	return rows.count;
}

/* Writes as few digits as will read back as the same number. */
static struct json_object *write_share(double share)
{
	char text[32];

	snprintf(text, sizeof(text), "%.15g", share);
	return strtod(text, NULL) == share ? json_object_new_double_s(share, text) :
					     json_object_new_double(share);
}

static struct json_object *write_cpus(const struct cpuset *cpus)
{
	char *list = cpuset_format(cpus);
	struct json_object *value = json_text(list);

	free(list);
	return value;
}

static struct json_object *write_value(const struct field *field, const void *member)
{
	if (field->unknown && is_unknown(field, member))
		return NULL;

	switch (field->type) {
	case FIELD_BOOLEAN:
		return must(json_object_new_boolean(*(const bool *)member));
	case FIELD_UNSIGNED:
		return must(json_object_new_uint64(field_load(field, member)));
	case FIELD_CHOICE:
		return json_text(field->choices[field_load(field, member)]);
	case FIELD_SHARE:
		return must(write_share(*(const double *)member));
	case FIELD_TEXT:
		return json_text(member);
	case FIELD_CPUS:
		return write_cpus(member);
	default:
		if (field->type == FIELD_LATENCY && field_load(field, member) == LATENCY_ANY)
			return json_text("any");
		return must(json_object_new_int64(field_load(field, member)));
	}
}

static void append(struct json_object *array, struct json_object *value)
{
	if (json_object_array_add(array, value))
		must(NULL);
}

static struct json_object *write_array(const struct field *field, struct rows rows)
{
	struct json_object *array = must(json_object_new_array());
	size_t size = used_size(field, rows);

	for (size_t offset = 0; offset < size; offset += field->element_size) {
		struct rows elements = rows_at(rows, offset);

		append(array, all_unknown(field->members, elements) ?
				      NULL :
				      fields_write(field->members, elements));
	}
	return array;
}

static struct json_object *write_column(const struct field *field, struct rows rows)
{
	struct json_object *array;

	if (field->type == FIELD_STRUCT)
		return fields_write(field->members, rows);
	if (field->type == FIELD_ARRAY)
		return write_array(field, rows);
	if (all_agree(field, rows))
		return write_value(field, rows.first);

	array = must(json_object_new_array());
	for (int i = 0; i < rows.count; i++)
		append(array, write_value(field, row(rows, i)));
	return array;
}

struct json_object *fields_write(const struct field *fields, struct rows rows)
{
	struct json_object *object = must(json_object_new_object());

	for (const struct field *field = fields; field->name; field++) {
		struct rows column = rows_at(rows, field->offset);

		if (field->required || !column_unknown(field, column))
			json_put(object, field->name, write_column(field, column));
	}
	return object;
}

void fields_write_table(const struct field *fields, struct rows rows, struct json_object *object,
			const char *name)
{
	if (rows.count)
		json_put(object, name, fields_write(fields, rows));
}
