// SPDX-License-Identifier: GPL-2.0-only
#include "record/tables.h"

#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"

static const char *const packed_names[] = { "actors", "rows", "stalls" };

/* A packed table's columns are differences from rows that know nothing. */
static void make_unknown(const struct field *fields, struct rows rows)
{
	struct damage none;

	fields_read(fields, (struct rows){ rows.first, rows.stride, 1 }, NULL, &none);
	for (int i = 1; i < rows.count; i++)
		memcpy(row(rows, i), rows.first, rows.stride);
}

static struct json_object *pack(const struct field *fields, struct rows rows)
{
	struct rows base = { must_calloc(rows.count, rows.stride), rows.stride, rows.count };
	struct json_object *string;
	char *bytes;
	size_t size;
	FILE *out = must(open_memstream(&bytes, &size));

	make_unknown(fields, base);
	columns_write(fields, rows, base.first, out);
	if (fclose(out))
		must(NULL);
	string = must(json_object_new_string_len(bytes, (int)size));
	free(bytes);
	free(base.first);
	return string;
}

void table_write(const struct field *fields, struct rows rows, struct json_object *object,
		 const char *name, bool packed)
{
	if (packed && rows.count)
		json_put(object, name, pack(fields, rows));
	else
		fields_write_table(fields, rows, object, name);
}

/* The members that have no field are zero, or alike in every row. */
static bool unpack(const struct field *fields, struct rows rows, struct json_object *string,
		   struct damage *damage)
{
	const char *bytes = json_object_get_string(string);
	struct cursor cursor = { bytes, bytes + json_object_get_string_len(string) };

	if (!rows.count)
		return true;
	make_unknown(fields, rows);
	if (!columns_read(fields, rows, &cursor, damage))
		return false;

	/* A column that is left out is all zeroes, which some may not be. */
	for (const struct field *field = fields; field->name; field++)
		if (field->least > 0 && !field_load(field, rows.first + field->offset))
			return damaged(damage, "is missing") || damaged_in(damage, field->name);
	return true;
}

bool table_read(const struct field *fields, struct rows rows, struct json_object *object,
		const char *name, struct damage *damage)
{
	struct json_object *table = json_object_object_get(object, name);

	if (json_object_get_userdata(table) != packed_names)
		return fields_read_table(fields, rows, object, name, damage);
	return unpack(fields, rows, table, damage) || damaged_in(damage, name);
}

void tables_move_out(struct json_object *workload, FILE *out)
{
	if (!workload)
		return;
	fputc('\0', out);
	for_each_entry(name, packed_names) {
		struct json_object *table = json_object_object_get(workload, *name);
		uint32_t size = json_object_get_string_len(table);

		if (!json_object_is_type(table, json_type_string))
			continue;
		fwrite(*name, strlen(*name) + 1, 1, out);
		fwrite(&size, sizeof(size), 1, out);
		fwrite(json_object_get_string(table), size, 1, out);
		json_object_object_del(workload, *name);
	}
}

bool tables_move_in(struct json_object *workload, struct cursor *cursor, struct damage *damage)
{
	while (cursor->at < cursor->end) {
		const char *name = cursor_take_text(cursor), *bytes;
		const void *size_bytes = cursor_take(cursor, sizeof(uint32_t));
		struct json_object *table;
		uint32_t size = UINT32_MAX;

		if (name && size_bytes)
			memcpy(&size, size_bytes, sizeof(size));
		bytes = cursor_take(cursor, size);
		if (!bytes || !json_object_is_type(workload, json_type_object))
			return damaged(damage, "has a table that is cut short, or has no workload");
		table = must(json_object_new_string_len(bytes, (int)size));
		json_object_set_userdata(table, (void *)packed_names, NULL);
		json_object_object_add(workload, name, table);
	}
	return true;
}
