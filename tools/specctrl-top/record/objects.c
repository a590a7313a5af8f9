// SPDX-License-Identifier: GPL-2.0-only
#include "record/objects.h"

#include <stdarg.h>

#include "lib/fail.h"

/*
 * json-c takes 800 bytes for an empty object, so the length of a line does not bound its memory.
 * A recording has about 70 values for each CPU, in a few hundred named arrays.
 */
#define MAX_VALUES     (128 * 8192)
#define MAX_CONTAINERS 65536 /* Each object, array and member's name counts as one. */

struct object_size {
	size_t bytes, values, containers;
	char quote; /* The count has stopped inside a string that this opened. */
	bool escaped;
};

void objects_open(struct objects *objects, const char *name, int fd, bool is_part)
{
	lines_open(&objects->lines, name, fd, is_part);
	objects->unit = "line";
	objects->tokener = must(json_tokener_new());
	json_tokener_set_flags(objects->tokener, JSON_TOKENER_STRICT);
}

void objects_close(struct objects *objects)
{
	json_tokener_free(objects->tokener);
	lines_close(&objects->lines);
}

void objects_reject(const struct objects *objects, const char *format, ...)
{
	char why[400];
	va_list args;

	va_start(args, format);
	vsnprintf(why, sizeof(why), format, args);
	va_end(args);
	fail(EX_DATAERR, "%s, %s %ld: %s", objects->lines.source.name, objects->unit,
	     objects->line.place.line, why);
}

void objects_reject_damage(const struct objects *objects, const char *kind, struct damage *damage)
{
	damaged_in(damage, kind);
	objects_reject(objects, "damaged: %s %s", damage->where, damage->what);
}

bool objects_next(struct objects *objects)
{
	return lines_next(&objects->lines, &objects->line);
}

/* A thread's name may be all brackets, so strings are passed over. json-c allows 'these' too. */
static void count_punctuation(struct object_size *size, const struct line *line)
{
	for (const char *c = line->text; c < line->text + line->length; c++) {
		if (size->quote) {
			if (*c == size->quote && !size->escaped)
				size->quote = '\0';
			size->escaped = *c == '\\' && !size->escaped;
		} else if (*c == '"' || *c == '\'') {
			size->quote = *c;
		} else {
			size->values += *c == ',';
			size->containers += *c == '{' || *c == '[' || *c == ':';
		}
	}
}

static void check_size(const struct objects *objects, struct object_size *size,
		       const struct line *line)
{
	size->bytes += line->length;
	count_punctuation(size, line);
	if (size->bytes >> 20 >= LONGEST_LINE_MIB)
		objects_reject(objects, "longer than %d MiB, which is the limit", LONGEST_LINE_MIB);
	if (size->values > MAX_VALUES)
		objects_reject(objects, "more than %d values, which is the limit", MAX_VALUES);
	if (size->containers > MAX_CONTAINERS)
		objects_reject(objects,
			       "more than %d objects, arrays and names, which is the limit",
			       MAX_CONTAINERS);
}

struct json_object *objects_parse(struct objects *objects)
{
	struct json_tokener *tokener = objects->tokener;
	struct line line = objects->line;
	bool spread = line.length == 1 && *line.text == '{', unfinished, ended;
	struct object_size size = {};
	struct json_object *object;

	json_tokener_reset(tokener);
	do {
		check_size(objects, &size, &line);
		object = json_tokener_parse_ex(tokener, line.text, (int)line.length);
		unfinished = json_tokener_get_error(tokener) == json_tokener_continue;
		ended = !line.has_newline || (unfinished && !lines_next(&objects->lines, &line));
	} while (spread && unfinished && !ended);

	if (!json_object_is_type(object, json_type_object) ||
	    json_tokener_get_parse_end(tokener) != line.length) {
		json_object_put(object);
		object = NULL;
	}
	objects->cut = !object && ended;
	return object;
}

struct json_object *objects_parse_text(struct objects *objects, const char *text, size_t length)
{
	objects->line = (struct line){ objects->line.place, text, length, .has_newline = false };
	return objects_parse(objects);
}
