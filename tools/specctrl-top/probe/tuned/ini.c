// SPDX-License-Identifier: GPL-2.0-only
/*
 * inih parses the sections and keys. How it treats long lines, comments and indentation is fixed
 * when a distribution builds it, and differs from Python's configparser, which tuned uses. So it
 * is handed one whole statement at a time, and the value is taken from our copy of that.
 */
#include "probe/tuned/ini.h"

#include <ctype.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

#define MAX_SIZE 65536

struct reader {
	char *rest;
	char *statement;
	struct json_object *sections;
};

const char *ini_get(struct json_object *section, const char *key)
{
	return json_object_get_string(json_object_object_get(section, key));
}

void ini_set(struct json_object *section, const char *key, const char *value)
{
	if (json_object_object_add(section, key, must(json_object_new_string(value))))
		must(NULL);
}

struct json_object *ini_section(struct json_object *sections, const char *name)
{
	if (!json_object_object_get(sections, name) &&
	    json_object_object_add(sections, name, must(json_object_new_object())))
		must(NULL);
	return json_object_object_get(sections, name);
}

/* Skips blank lines and comments. Returns how far the next line is indented, or -1 at the end. */
static int next_indent(struct reader *reader)
{
	while (reader->rest) {
		size_t indent = strspn(reader->rest, " \t");

		if (!strchr("#;\n", reader->rest[indent]))
			return (int)indent;
		strsep(&reader->rest, "\n");
	}
	return -1;
}

static char *take_line(struct reader *reader)
{
	char *line = text_trim(strsep(&reader->rest, "\n"));

	for (char *c = line; *c; c++)
		if (isspace((unsigned char)c[0]) && c[1] == '#')
			c[1] = '\0';
	return text_trim(line);
}

static char *next_statement(char *line, int size, void *arg)
{
	struct reader *reader = arg;
	char *end = reader->statement;
	int indent;

	/* An empty section counts, but inih reports only keys: so follow each with a blank key. */
	if (*reader->statement == '[') {
		memcpy(reader->statement, "=", sizeof("="));
	} else {
		indent = next_indent(reader);
		if (indent < 0)
			return NULL;
		end = stpcpy(end, take_line(reader));
		while (*reader->statement != '[' && next_indent(reader) > indent)
			end = stpcpy(stpcpy(end, "\n"), take_line(reader));
	}
	snprintf(line, size, "%.*s", (int)strcspn(reader->statement, "=\n") + 1, reader->statement);
	return line;
}

static int add_key(void *arg, const char *section, const char *key, const char *unused)
{
	struct reader *reader = arg;
	struct json_object *keys = ini_section(reader->sections, section);
	char *value = reader->statement + strcspn(reader->statement, "=\n");

	if (*value == '=' && *key)
		ini_set(keys, key, text_trim(value + 1));
	return *value == '=';
}

struct json_object *ini_read(char *text, bool bare_keys)
{
	struct reader reader = { .rest = text };
	int error;

	if (text && strlen(text) > MAX_SIZE)
		return NULL;
	reader.statement = must_calloc(strlen(text ?: "") + 2, 1);
	reader.sections = must(json_object_new_object());
	error = ini_parse_stream(next_statement, &reader, add_key, &reader);
	free(reader.statement);
	if (!error || (error > 0 && bare_keys))
		return reader.sections;
	json_object_put(reader.sections);
	return NULL;
}
