// SPDX-License-Identifier: GPL-2.0-only
/* A frame's place counts frames from 1, as a line's counts lines. */
#include "record/compact_reader.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "record/tables.h"

static void forget_last(struct reader *reader)
{
	sample_free(reader->last);
	reader->last = NULL;
}

/* A seek may come upon the same damage again. */
static void note_damage(struct reader *reader)
{
	struct losses *losses = reader->losses;
	long number = reader->frame.place.line;

	losses->nr_damaged += number > losses->last_damaged;
	losses->first_damaged = MIN(losses->first_damaged ?: number, number);
	losses->last_damaged = MAX(losses->last_damaged, number);
	reader->passed_damage = true;
	forget_last(reader);
}

/* If the writer is still at work, what it adds is the rest of the frame in hand. */
static void stop_at_end(struct reader *reader, enum frame_status status)
{
	struct lines *lines = &reader->objects.lines;
	struct place place = reader->frame.place;

	if (status == FRAME_CUT)
		reader->losses->cut = place.line;
	if (lines->source.can_seek)
		lines_seek(lines, place);
	lines->next.line = place.line;
	reader->position = place.line - 1;
}

/* Unpacks the next frame that can be read, or with @only_keys the next key frame. */
static bool take_frame(struct reader *reader, bool only_keys)
{
	struct lines *lines = &reader->objects.lines;
	struct frame *frame = &reader->frame;

	for (;;) {
		enum frame_status status = frame_next(frame, lines);
		bool wanted = frame->is_key || (!only_keys && reader->last);

		if (status == FRAME_WHOLE)
			status = wanted ? frame_unpack(frame, lines) : frame_pass(frame, lines);
		if (status == FRAME_NONE || status == FRAME_CUT) {
			stop_at_end(reader, status);
			return false;
		}
		reader->objects.line.place = frame->place;
		reader->position = frame->place.line;
		if (reader->losses->cut == frame->place.line)
			reader->losses->cut = 0;
		if (status == FRAME_WHOLE && wanted)
			return true;
		if (status == FRAME_DAMAGED || !only_keys)
			note_damage(reader);
	}
}

/* Returns the frame's line of JSON, and where its columns begin. */
static struct json_object *parse_line(struct reader *reader, const char **columns)
{
	const struct frame *frame = &reader->frame;
	const char *newline = memchr(frame->content, '\n', frame->size);
	struct json_object *object = NULL, *header;
	struct damage damage;

	if (newline)
		object = objects_parse_text(&reader->objects, frame->content,
					    newline - frame->content);
	if (!newline || !json_object_object_get(object, "sample") ||
	    (frame->is_key && !json_object_object_get(object, "machine")))
		objects_reject(&reader->objects, "damaged: it does not begin with a sample");

	header = json_object_object_get(object, "specctrl");
	if (header && !fields_read(header_fields, ROWS(&reader->header, 1), header, &damage))
		objects_reject_damage(&reader->objects, "specctrl", &damage);
	*columns = newline + 1;
	return object;
}

/* Returns a sample with the machine and the CPUs that the frame's columns are differences from. */
static struct sample *base_of(struct reader *reader, struct json_object *object)
{
	const struct sample *last = reader->last;
	struct machine machine = {};
	struct damage damage;
	struct sample *base;

	if (!reader->frame.is_key) {
		base = must_calloc(1, sizeof(*base));
		machine_copy(&base->machine, &last->machine);
		base->cpus = must_dup(last->cpus, last->machine.nr_cpus, sizeof(*base->cpus));
		return base;
	}
	if (!parse_machine(&machine, json_object_object_get(object, "machine"), &damage))
		objects_reject_damage(&reader->objects, "machine", &damage);
	base = sample_new(&machine);
	machine_free(&machine);
	return base;
}

static struct sample *next(struct reader *reader)
{
	const struct frame *frame = &reader->frame;
	struct json_object *object, *body;
	struct sample *sample;
	struct damage damage;
	struct cursor rest;

	if (!take_frame(reader, false))
		return NULL;
	rest.end = frame->content + frame->size;
	object = parse_line(reader, &rest.at);
	body = json_object_object_get(object, "sample");
	sample = base_of(reader, object);
	if (!columns_read(cpu_sample_fields, ROWS(sample->cpus, sample->machine.nr_cpus), &rest,
			  &damage) ||
	    !tables_move_in(json_object_object_get(body, "workload"), &rest, &damage) ||
	    !parse_rest_of_sample(sample, reader->last, body, &damage))
		objects_reject_damage(&reader->objects, "sample", &damage);
	json_object_put(object);

	/* Format 2 has no numbers, but nobody edits its frames out. */
	if (frame->format == 2)
		sample->number = frame->place.line;
	sample_free(reader->last);
	reader->last = sample_copy_counters(sample);
	return sample;
}

static bool skim(struct reader *reader, struct bookmark *bookmark, struct stamp *stamp)
{
	struct json_object *object;
	struct damage damage;
	const char *columns;

	if (!take_frame(reader, true))
		return false;
	object = parse_line(reader, &columns);
	if (!parse_stamp(stamp, json_object_object_get(object, "sample"), &damage))
		objects_reject_damage(&reader->objects, "sample", &damage);
	json_object_put(object);
	*bookmark = (struct bookmark){ reader->frame.place, .position = reader->position - 1 };
	return true;
}

static void go_to(struct reader *reader, const struct bookmark *bookmark)
{
	lines_seek(&reader->objects.lines, bookmark->place);
	reader->position = bookmark->position;
	forget_last(reader);
}

const struct reader_ops compact_reader_ops = { next, skim, go_to };
