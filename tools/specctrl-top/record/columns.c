// SPDX-License-Identifier: GPL-2.0-only
/* Documentation/format.rst has the layout. */
#include "record/columns.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

/* A column's tag has its width in bytes, and these. */
#define TAG_WIDTH   0x0f
#define TAG_ROUNDED 0x10
#define TAG_TEXT    0x20

#define SAME_TEXT "\1"

/* This bounds the work that one frame can ask for. */
#define MAX_COLUMNS 1024

/* One number or text of a struct cpu_sample, however deep in it. */
struct column {
	char name[48];
	const struct field *field;
	size_t offset;
};

static struct column *columns;
static size_t nr_columns;

#define for_each_column(column) \
	for (const struct column *column = list_columns(); column < columns + nr_columns; column++)

static void add_columns(const struct field *fields, const char *prefix, size_t offset)
{
	for (const struct field *field = fields; field->name; field++) {
		struct column column = { .field = field, .offset = offset + field->offset };
		char inner[sizeof(column.name) + 24];

		text_add(column.name, "", "%s%s", prefix, field->name);
		if (field->type == FIELD_STRUCT) {
			snprintf(inner, sizeof(inner), "%s.", column.name);
			add_columns(field->members, inner, column.offset);
		} else if (field->type == FIELD_ARRAY) {
			for (size_t at = 0; at < field->size; at += field->element_size) {
				snprintf(inner, sizeof(inner), "%s.%zu.", column.name,
					 at / field->element_size);
				add_columns(field->members, inner, column.offset + at);
			}
		} else {
			columns = must_grow(columns, nr_columns, sizeof(column));
			columns[nr_columns++] = column;
		}
	}
}

static const struct column *list_columns(void)
{
	if (!columns)
		add_columns(cpu_sample_fields, "", 0);
	return columns;
}

static char *member(const struct sample *sample, int cpu, const struct column *column)
{
	return (char *)&sample->cpus[cpu] + column->offset;
}

static bool differs(const struct column *column, const struct sample *a, const struct sample *b)
{
	for (int cpu = 0; cpu < a->machine.nr_cpus; cpu++)
		if (memcmp(member(a, cpu, column), member(b, cpu, column), column->field->size) !=
		    0)
			return true;
	return false;
}

static void write_texts(const struct column *column, const struct sample *sample,
			const struct sample *base, FILE *out)
{
	fputc(TAG_TEXT, out);
	for (int cpu = 0; cpu < sample->machine.nr_cpus; cpu++) {
		const char *text = member(sample, cpu, column);

		fputs(text_is(text, member(base, cpu, column)) ? SAME_TEXT : text, out);
		fputc('\0', out);
	}
}

/* Bytes of equal weight go together, since the high ones are much alike and so compress well. */
static void write_numbers(const struct column *column, const struct sample *sample,
			  const struct sample *base, FILE *out)
{
	int count = sample->machine.nr_cpus, width = 0;
	uint64_t *rises = must_calloc(count, sizeof(*rises)), unit = ROUNDED_NS, bits = 0;
	int64_t least = INT64_MAX;

	for (int cpu = 0; cpu < count; cpu++) {
		rises[cpu] = (uint64_t)field_load(column->field, member(sample, cpu, column)) -
			     (uint64_t)field_load(column->field, member(base, cpu, column));
		least = MIN(least, (int64_t)rises[cpu]);
	}
	for (int cpu = 0; cpu < count; cpu++) {
		rises[cpu] -= (uint64_t)least;
		unit = rises[cpu] % unit ? 1 : unit;
	}
	for (int cpu = 0; cpu < count; cpu++) {
		rises[cpu] /= unit;
		bits |= rises[cpu];
	}
	for (; bits; bits >>= 8)
		width++;

	fputc(width | (unit > 1 ? TAG_ROUNDED : 0), out);
	fwrite(&least, sizeof(least), 1, out);
	for (int byte = 0; byte < width; byte++)
		for (int cpu = 0; cpu < count; cpu++)
			fputc_unlocked((uint8_t)(rises[cpu] >> 8 * byte), out);
	free(rises);
}

void columns_write(const struct sample *sample, const struct sample *base, FILE *out)
{
	for_each_column(column) {
		if (!differs(column, sample, base))
			continue;
		fwrite(column->name, strlen(column->name) + 1, 1, out);
		if (column->field->type == FIELD_TEXT)
			write_texts(column, sample, base, out);
		else
			write_numbers(column, sample, base, out);
	}
}

struct cursor {
	const char *at, *end;
};

/* These return NULL if the data ends first. */
static const void *take(struct cursor *cursor, size_t size)
{
	if (size > (size_t)(cursor->end - cursor->at))
		return NULL;
	cursor->at += size;
	return cursor->at - size;
}

static const char *take_text(struct cursor *cursor)
{
	return take(cursor, strnlen(cursor->at, cursor->end - cursor->at) + 1);
}

/* In both of these @column is NULL for one that a later release has added. */
static bool read_texts(const struct column *column, struct sample *sample, struct cursor *cursor,
		       struct damage *damage)
{
	for (int cpu = 0; cpu < sample->machine.nr_cpus; cpu++) {
		const char *text = take_text(cursor);

		if (!text)
			return damaged(damage, "ends too soon");
		if (!column || text_is(text, SAME_TEXT))
			continue;
		memset(member(sample, cpu, column), 0, column->field->size);
		text_copy(member(sample, cpu, column), column->field->size, text);
	}
	return true;
}

static bool read_numbers(const struct column *column, struct sample *sample, int tag,
			 struct cursor *cursor, struct damage *damage)
{
	size_t count = sample->machine.nr_cpus, width = tag & TAG_WIDTH;
	uint64_t least, unit = tag & TAG_ROUNDED ? ROUNDED_NS : 1;
	const uint8_t *bytes = take(cursor, sizeof(least) + width * count);

	if (!bytes)
		return damaged(damage, "ends too soon");
	memcpy(&least, bytes, sizeof(least));
	bytes += sizeof(least);

	for (size_t cpu = 0; column && cpu < count; cpu++) {
		char *place = member(sample, (int)cpu, column);
		uint64_t number = 0;

		for (size_t byte = width; byte--;)
			number = number << 8 | bytes[byte * count + cpu];
		number = number * unit + least + (uint64_t)field_load(column->field, place);
		if (!field_allows(column->field, (int64_t)number))
			return damaged(damage, "is out of range on CPU %zu", cpu);
		field_store(column->field, place, (int64_t)number);
	}
	return true;
}

static bool read_column(const char *name, struct sample *sample, struct cursor *cursor,
			struct damage *damage)
{
	const uint8_t *tag = take(cursor, 1);
	const struct column *known = NULL;

	for_each_column(column)
		if (*column->name == *name && text_is(column->name, name))
			known = column;
	if (!tag || (*tag != TAG_TEXT && (*tag & ~TAG_ROUNDED) > (int)sizeof(uint64_t)) ||
	    (known && (*tag == TAG_TEXT) != (known->field->type == FIELD_TEXT)))
		return damaged(damage, "has an impossible tag");
	return *tag == TAG_TEXT ? read_texts(known, sample, cursor, damage) :
				  read_numbers(known, sample, *tag, cursor, damage);
}

bool columns_read(struct sample *sample, const char *data, size_t size, struct damage *damage)
{
	struct cursor cursor = { data, data + size };

	for (size_t count = 0; cursor.at < cursor.end; count++) {
		const char *name = take_text(&cursor);

		if (!name || count == MAX_COLUMNS)
			return damaged(damage, "has too many columns, or one with no name");
		if (!read_column(name, sample, &cursor, damage))
			return damaged_in(damage, name);
	}
	return true;
}
