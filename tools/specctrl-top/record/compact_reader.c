// SPDX-License-Identifier: GPL-2.0-only
#include "record/compact_reader.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "record/columns.h"
#include "record/frames.h"
#include "record/parse.h"

/* A frame's place counts frames from 1, as a line's counts lines. */
struct compact_reader {
	struct objects *objects;
	struct lines *lines;
	struct frame frame;
	struct sample *last; /* It is NULL if the frame before the next was not read. */
	long cut_frame;

	struct place first, *keys; /* of the key frames that have been met, in order */
	size_t nr_keys;
};

struct compact_reader *compact_open(struct objects *objects)
{
	struct compact_reader *reader = must_calloc(1, sizeof(*reader));

	reader->objects = objects;
	reader->lines = &objects->lines;
	objects->unit = "frame";
	reader->lines->next.line = 1;
	reader->first = reader->lines->next;
	return reader;
}

long compact_close(struct compact_reader *reader)
{
	long cut_frame = reader->cut_frame;

	frame_free(&reader->frame);
	sample_free(reader->last);
	free(reader->keys);
	free(reader);
	return cut_frame;
}

static bool is_whole(struct compact_reader *reader, enum frame_status status)
{
	struct place place = reader->frame.place;

	reader->objects->line.place = place;
	if (status == FRAME_WHOLE) {
		if (reader->cut_frame == place.line)
			reader->cut_frame = 0;
		return true;
	}
	if (status == FRAME_DAMAGED)
		objects_reject(reader->objects, "damaged: its size or its checksum is wrong");
	if (status == FRAME_CUT)
		reader->cut_frame = place.line;

	/* If the writer is still at work, what it adds is the rest of this frame. */
	if (reader->lines->source.can_seek)
		lines_seek(reader->lines, place);
	reader->lines->next.line = place.line;
	return false;
}

static bool take_frame(struct compact_reader *reader)
{
	struct frame *frame = &reader->frame;

	if (!is_whole(reader, frame_next(frame, reader->lines)))
		return false;
	if (frame->is_key &&
	    (!reader->nr_keys || reader->keys[reader->nr_keys - 1].line < frame->place.line)) {
		reader->keys = must_grow(reader->keys, reader->nr_keys, sizeof(*reader->keys));
		reader->keys[reader->nr_keys++] = frame->place;
	}
	return true;
}

/* Returns a sample with the machine and the CPUs that the frame's columns are differences from. */
static struct sample *base_of(struct compact_reader *reader, struct json_object *object)
{
	const struct sample *last = reader->last;
	struct machine machine = {};
	struct damage damage;
	struct sample *base;

	if (!reader->frame.is_key) {
		if (!last)
			objects_reject(reader->objects, "damaged: no key frame comes before it");
		base = must_calloc(1, sizeof(*base));
		machine_copy(&base->machine, &last->machine);
		base->cpus = must_dup(last->cpus, last->machine.nr_cpus, sizeof(*base->cpus));
		return base;
	}
	if (!parse_machine(&machine, json_object_object_get(object, "machine"), &damage))
		objects_reject_damage(reader->objects, "machine", &damage);
	base = sample_new(&machine);
	machine_free(&machine);
	return base;
}

static bool read_frame(struct compact_reader *reader)
{
	struct frame *frame = &reader->frame;
	struct json_object *object, *body;
	struct sample *sample;
	struct damage damage;
	const char *columns;

	if (!take_frame(reader) || !is_whole(reader, frame_unpack(frame, reader->lines)))
		return false;
	columns = memchr(frame->content, '\n', frame->size);
	object = columns ? objects_parse_text(reader->objects, frame->content,
					      columns++ - frame->content) :
			   NULL;
	body = json_object_object_get(object, "sample");
	if (!body || (frame->is_key && !json_object_object_get(object, "machine")))
		objects_reject(reader->objects, "damaged: it does not begin with a sample");

	sample = base_of(reader, object);
	if (!columns_read(sample, columns, frame->content + frame->size - columns, &damage) ||
	    !parse_rest_of_sample(sample, reader->last, body, &damage))
		objects_reject_damage(reader->objects, "sample", &damage);
	json_object_put(object);
	sample_free(reader->last);
	reader->last = sample;
	return true;
}

struct sample *compact_next(struct compact_reader *reader)
{
	return read_frame(reader) ? sample_copy(reader->last) : NULL;
}

long compact_tell(const struct compact_reader *reader)
{
	return reader->lines->next.line - 1;
}

/* Returns the last key frame that is known, up to that of sample @number. */
static struct place key_before(const struct compact_reader *reader, long number)
{
	for (size_t i = reader->nr_keys; i--;)
		if (reader->keys[i].line - 1 <= number)
			return reader->keys[i];
	return reader->first;
}

static void go_to_key(struct compact_reader *reader, long number)
{
	lines_seek(reader->lines, key_before(reader, number));
	while (compact_tell(reader) <= number && take_frame(reader))
		;
	lines_seek(reader->lines, key_before(reader, number));
	sample_free(reader->last);
	reader->last = NULL;
}

long compact_seek(struct compact_reader *reader, long number)
{
	if (reader->lines->source.can_seek && number != compact_tell(reader))
		go_to_key(reader, number);
	while (compact_tell(reader) < number && read_frame(reader))
		;
	return compact_tell(reader);
}
