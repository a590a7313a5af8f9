// SPDX-License-Identifier: GPL-2.0-only
/* Opens a file, and tells its form by its header, or by its frames if the header is damaged. */
#include "record/reader.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "record/compact_reader.h"
#include "record/plain_reader.h"

/* The first frame begins within this much, even if the header lists every other of 8,192 CPUs. */
#define LONGEST_HEADER (32 << 10)

/* These stand in for a damaged header of format 2, whose frames have no copy of it. */
#define USUAL_HEADER ((struct recording_header){ .interval_ns = NSEC_PER_SEC, .threshold = 0.05 })

#define reject(reader, ...) objects_reject(&(reader)->objects, __VA_ARGS__)

/* Returns 0 if @line is no header. */
static double format_of(struct json_object *line)
{
	struct json_object *format = json_object_object_get(line, "format");
	bool is_number = json_object_is_type(format, json_type_int) ||
			 json_object_is_type(format, json_type_double);

	return is_number && json_object_object_get(line, "specctrl") ?
		       json_object_get_double(format) :
		       0;
}

static bool take_header(struct reader *reader, struct json_object *line, struct damage *damage)
{
	return fields_read(header_fields, ROWS(&reader->header, 1),
			   json_object_object_get(line, "specctrl"), damage);
}

static __noreturn void reject_foreign(const struct reader *reader, struct json_object *first,
				      bool has_nul)
{
	if (json_object_object_get(first, "verdict"))
		reject(reader,
		       "not a recording: it is what --json prints; record -o FILE makes one");
	if (has_nul)
		reject(reader, "not a recording: it is not UTF-8 text; if it is UTF-16, convert it "
			       "with iconv -f UTF-16 -t UTF-8, and if it is an archive, unpack it");
	reject(reader, "not a recording, or its header is damaged; record -o FILE makes one");
}

static void read_header(struct reader *reader)
{
	struct objects *objects = &reader->objects;
	struct json_object *line;
	struct damage damage;
	bool has_nul;

	if (!objects_next(objects))
		fail(EX_DATAERR, "%s is empty, and so not a recording", objects->lines.source.name);
	has_nul = memchr(objects->line.text, 0, objects->line.length);
	line = objects_parse(objects);
	if (format_of(line) < PLAIN_FORMAT)
		reject_foreign(reader, line, has_nul);
	if (format_of(line) > COMPACT_FORMAT)
		reject(reader,
		       "format %s is newer than this specctrl-top, which reads up to %d; upgrade "
		       "it",
		       json_object_get_string(json_object_object_get(line, "format")),
		       COMPACT_FORMAT);
	if (!take_header(reader, line, &damage))
		objects_reject_damage(objects, "specctrl", &damage);
	reader->header.compact = format_of(line) > PLAIN_FORMAT;
	json_object_put(line);
}

/* Returns false, at the start of the file, unless frames follow whatever it begins with. */
static bool read_up_to_frames(struct reader *reader)
{
	struct lines *lines = &reader->objects.lines;
	const struct place start = lines->next;
	bool found = frame_find(lines, lines->source.is_part ? SIZE_MAX : LONGEST_HEADER);
	const struct place first = lines->next;
	struct json_object *line = NULL;
	struct damage damage;
	const char *text;

	if (!found && !lines->source.is_part) {
		lines_seek(lines, start);
		return false;
	}
	lines_seek(lines, start);
	text = first.offset <= LONGEST_HEADER ? lines_peek(lines, first.offset) : NULL;
	if (text)
		line = objects_parse_text(&reader->objects, text, first.offset);
	if (format_of(line) < 2 || !take_header(reader, line, &damage)) {
		reader->header = USUAL_HEADER;
		reader->losses->header = found;
	}
	json_object_put(line);
	lines_seek(lines, first);
	reader->header.compact = true;
	return true;
}

struct reader *reader_open(const char *name, int fd, bool is_part, struct losses *losses)
{
	struct reader *reader = must_calloc(1, sizeof(*reader));
	struct objects *objects = &reader->objects;
	struct bookmark first_key;
	struct stamp stamp;

	reader->losses = losses;
	objects_open(objects, name, fd, is_part);
	if (!objects->lines.source.can_seek || !read_up_to_frames(reader))
		read_header(reader);
	reader->ops = reader->header.compact ? &compact_reader_ops : &plain_reader_ops;
	if (reader->header.compact) {
		objects->unit = "frame";
		objects->lines.next.line = 1;
	}
	losses->unit = objects->unit;
	reader->start.place = objects->lines.next;

	/* The header has no checksum, and the copy of it in a key frame has one. */
	if (reader->header.compact && objects->lines.source.can_seek) {
		reader->ops->skim(reader, &first_key, &stamp);
		reader->ops->go_to(reader, &reader->start);
	}
	return reader;
}

void reader_close(struct reader *reader)
{
	if (!reader)
		return;
	sample_free(reader->last);
	frame_free(&reader->frame);
	machine_free(&reader->machine);
	objects_close(&reader->objects);
	free(reader);
}
