// SPDX-License-Identifier: GPL-2.0-only
/* Documentation/reference/format.rst has the layout. */
#include "record/columns.h"

#include <assert.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "record/numbers.h"

#define TAG_TEXT 0x20

#define SAME_AS_BASE  "\1"
#define SAME_AS_ABOVE "\2"

/* This bounds the work that one frame can ask for. */
#define MAX_COLUMNS 1024

/* These are enough for our own tables. */
#define NR_TABLES	4
#define COLUMNS_A_TABLE 128

/* One number or text of a struct, however deep in it. */
struct column {
	char name[48];
	const struct field *field;
	size_t offset;
};

struct columns {
	const struct field *fields;
	struct column list[COLUMNS_A_TABLE];
	size_t count;
};

#define for_each_column(column, columns)                    \
	for (const struct column *column = (columns)->list; \
	     column < (columns)->list + (columns)->count; column++)

static void add_columns(struct columns *columns, const struct field *fields, const char *prefix,
			size_t offset)
{
	for (const struct field *field = fields; field->name; field++) {
		struct column column = { .field = field, .offset = offset + field->offset };
		char inner[sizeof(column.name) + 24];

		text_add(column.name, "", "%s%s", prefix, field->name);
		if (field->type == FIELD_STRUCT) {
			snprintf(inner, sizeof(inner), "%s.", column.name);
			add_columns(columns, field->members, inner, column.offset);
		} else if (field->type == FIELD_ARRAY) {
			for (size_t at = 0; at < field->size; at += field->element_size) {
				snprintf(inner, sizeof(inner), "%s.%zu.", column.name,
					 at / field->element_size);
				add_columns(columns, field->members, inner, column.offset + at);
			}
		} else {
			assert(columns->count < COLUMNS_A_TABLE);
			columns->list[columns->count++] = column;
		}
	}
}

/* Every frame has the same few tables, so their columns are listed once. */
static const struct columns *columns_of(const struct field *fields)
{
	static struct columns known[NR_TABLES];
	struct columns *columns = known;

	for (; columns->fields && columns->fields != fields; columns++)
		assert(columns + 1 < known + NR_TABLES);
	if (!columns->fields)
		add_columns(columns, fields, "", 0);
	columns->fields = fields;
	return columns;
}

static void write_name(const struct column *column, FILE *out)
{
	fwrite(column->name, strlen(column->name) + 1, 1, out);
}

static void write_texts(const struct column *column, struct rows texts, struct rows base, FILE *out)
{
	int same = 0;

	while (same < texts.count && text_is(row(texts, same), row(base, same)))
		same++;
	if (same == texts.count)
		return;
	write_name(column, out);
	fputc(TAG_TEXT, out);
	for (int i = 0; i < texts.count; i++) {
		const char *text = row(texts, i);

		if (text_is(text, row(base, i)))
			text = SAME_AS_BASE;
		else if (i && text_is(text, row(texts, i - 1)))
			text = SAME_AS_ABOVE;
		fwrite_unlocked(text, strlen(text) + 1, 1, out);
	}
}

static void write_numbers(const struct column *column, struct rows members, struct rows base,
			  uint64_t *rises, FILE *out)
{
	uint64_t bits = 0;

	for (int i = 0; i < members.count; i++) {
		rises[i] = (uint64_t)field_load(column->field, row(members, i)) -
			   (uint64_t)field_load(column->field, row(base, i));
		bits |= rises[i];
	}
	if (!bits)
		return;
	write_name(column, out);
	numbers_write(rises, members.count, out);
}

void columns_write(const struct field *fields, struct rows rows, const void *base, FILE *out)
{
	const struct columns *columns = columns_of(fields);
	uint64_t *rises = must_calloc(rows.count, sizeof(*rises));

	for_each_column(column, columns) {
		struct rows members = rows_at(rows, column->offset), earlier = members;

		earlier.first = (char *)base + column->offset;
		if (column->field->type == FIELD_TEXT)
			write_texts(column, members, earlier, out);
		else
			write_numbers(column, members, earlier, rises, out);
	}
	free(rises);
}

const void *cursor_take(struct cursor *cursor, size_t size)
{
	if (size > (size_t)(cursor->end - cursor->at))
		return NULL;
	cursor->at += size;
	return cursor->at - size;
}

const char *cursor_take_text(struct cursor *cursor)
{
	return cursor_take(cursor, strnlen(cursor->at, cursor->end - cursor->at) + 1);
}

/* In both of these @field is NULL for a column that a later release has added. */
static bool read_texts(const struct field *field, struct rows texts, struct cursor *cursor,
		       struct damage *damage)
{
	for (int i = 0; i < texts.count; i++) {
		const char *text = cursor_take_text(cursor);

		if (!text)
			return damaged(damage, "ends too soon");
		if (!field || text_is(text, SAME_AS_BASE))
			continue;
		if (i && text_is(text, SAME_AS_ABOVE)) {
			memcpy(row(texts, i), row(texts, i - 1), field->size);
			continue;
		}
		memset(row(texts, i), 0, field->size);
		text_copy(row(texts, i), field->size, text);
	}
	return true;
}

static bool add_numbers(const struct field *field, struct rows members, const uint64_t *rises,
			struct damage *damage)
{
	const struct field own = *field; /* The compiler then knows that no store changes it. */
	const struct range range = field_range(field);

	for (int i = 0; i < members.count; i++) {
		uint64_t number = rises[i] + (uint64_t)field_load(&own, row(members, i));

		if (number - (uint64_t)range.least > range.width)
			return damaged(damage, "is out of range in row %d", i);
		field_store(&own, row(members, i), (int64_t)number);
	}
	return true;
}

static bool read_numbers(const struct field *field, struct rows members, int tag,
			 struct cursor *cursor, struct damage *damage)
{
	const uint8_t *bytes = cursor_take(cursor, numbers_size(tag, members.count));
	uint64_t *rises;
	bool good;

	if (!bytes || !field)
		return bytes || damaged(damage, "ends too soon");
	rises = must(reallocarray(NULL, MAX(members.count, 1), sizeof(*rises)));
	numbers_read(rises, members.count, tag, bytes);
	good = add_numbers(field, members, rises, damage);
	free(rises);
	return good;
}

static bool read_column(const struct column *known, struct rows rows, struct cursor *cursor,
			struct damage *damage)
{
	const struct field *field = known ? known->field : NULL;
	const uint8_t *tag = cursor_take(cursor, 1);

	if (!tag || (*tag != TAG_TEXT && !numbers_size(*tag, rows.count)) ||
	    (field && (*tag == TAG_TEXT) != (field->type == FIELD_TEXT)))
		return damaged(damage, "has an impossible tag");
	rows = rows_at(rows, known ? known->offset : 0);
	return *tag == TAG_TEXT ? read_texts(field, rows, cursor, damage) :
				  read_numbers(field, rows, *tag, cursor, damage);
}

/* Columns are written in the order of the table, so the search goes on from the last. */
static const struct column *find_column(const struct columns *columns, const char *name, size_t *at)
{
	for (size_t tries = 0; tries < columns->count; tries++) {
		const struct column *column = &columns->list[(*at)++ % columns->count];

		if (text_is(column->name, name))
			return column;
	}
	return NULL;
}

bool columns_read(const struct field *fields, struct rows rows, struct cursor *cursor,
		  struct damage *damage)
{
	const struct columns *columns = columns_of(fields);

	for (size_t count = 0, at = 0; cursor->at < cursor->end; count++) {
		const char *name = cursor_take_text(cursor);

		if (!name || count == MAX_COLUMNS)
			return damaged(damage, "has too many columns, or one with no name");
		if (!*name)
			break;
		if (!read_column(find_column(columns, name, &at), rows, cursor, damage))
			return damaged_in(damage, name);
	}
	return true;
}
