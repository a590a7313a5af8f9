// SPDX-License-Identifier: GPL-2.0-only
#include "record/plain_reader.h"

#include <stdlib.h>

#include "lib/text.h"

#define reject(reader, ...) objects_reject(&(reader)->objects, __VA_ARGS__)

static void take_machine(struct reader *reader, struct json_object *body)
{
	struct damage damage;

	if (!parse_machine(&reader->machine, body, &damage))
		objects_reject_damage(&reader->objects, "machine", &damage);
	reader->machine_place = reader->objects.line.place;
	reader->parsed_machine_line = reader->machine_place.line;
}

static void take_sample(struct reader *reader, struct json_object *body)
{
	struct damage damage;
	struct sample *sample;

	if (!reader->machine_place.line)
		reject(reader, "damaged: a sample comes before any machine");
	sample = sample_new(&reader->machine);
	if (!parse_sample(sample, reader->last, body, &damage))
		objects_reject_damage(&reader->objects, "sample", &damage);
	sample_free(reader->last);
	reader->last = sample;
}

/* Returns whether the object in hand was a sample. */
static bool take_object(struct reader *reader)
{
	struct json_object *object = objects_parse(&reader->objects);
	struct json_object *machine = json_object_object_get(object, "machine");
	struct json_object *sample = json_object_object_get(object, "sample");

	if (machine)
		take_machine(reader, machine);
	else if (sample)
		take_sample(reader, sample);
	else if (json_object_object_get(object, "specctrl"))
		reject(reader, "a second recording begins here; give each a file of its own");
	else if (object)
		reject(reader, "damaged: neither a machine nor a sample");
	else if (!reader->objects.cut)
		reject(reader, "damaged: not one JSON object");
	json_object_put(object);
	return !machine && sample;
}

/* Returns what follows "@name":NUMBER and its comma, or NULL if @text does not begin so. */
static const char *after_number(const char *text, const char *name, uint64_t *number)
{
	char *end = NULL;

	if (text && text_after(text, name))
		*number = strtoull(text_after(text, name), &end, 10);
	return end && *end == ',' && *number <= INT64_MAX ? end + 1 : NULL;
}

/*
 * A line as we write it begins with its stamp, so the rest need not be parsed. The last line may
 * be cut short, which only parsing it can tell.
 */
static bool read_stamp(const struct objects *objects, struct stamp *stamp)
{
	struct stamp read = {};
	char start[160] = "";
	const char *rest;

	memcpy(start, objects->line.text, MIN(objects->line.length, sizeof(start) - 1));
	rest = after_number(start, "{\"sample\":{\"time_ns\":", &read.time_ns);
	rest = after_number(rest, "\"wall_ns\":", &read.wall_ns);
	rest = after_number(rest, "\"run\":", &read.run) ?: rest;
	rest = after_number(rest, "\"number\":", &read.number) ?: rest;
	if (!rest || !lines_more_in_hand(&objects->lines) ||
	    (!read.run && memmem(objects->line.text, objects->line.length, "\"run\"", 5)))
		return false;
	*stamp = read;
	return true;
}

/*
 * As take_object(), but damage is left for whoever reads that far, so that it does not hide what
 * comes before it. A sample whose time cannot be read leaves @stamp as it was. What is no sample
 * may have been a machine, so nothing after it is read without it.
 */
static bool skim_object(struct reader *reader, struct stamp *stamp)
{
	struct json_object *object, *sample;
	struct damage damage;
	struct stamp read;
	bool is_machine;

	if (read_stamp(&reader->objects, stamp))
		return true;
	object = objects_parse(&reader->objects);
	is_machine = json_object_object_get(object, "machine");
	sample = is_machine ? NULL : json_object_object_get(object, "sample");
	if (sample && parse_stamp(&read, sample, &damage))
		*stamp = read;
	if (!sample && !reader->objects.cut)
		reader->machine_place = reader->objects.line.place;
	json_object_put(object);
	return !is_machine && !reader->objects.cut;
}

/* Goes past the next sample. It is only skimmed if @stamp is all that is wanted of it. */
static bool advance(struct reader *reader, struct stamp *stamp)
{
	struct objects *objects = &reader->objects;

	while (objects_next(objects)) {
		if (stamp ? skim_object(reader, stamp) : take_object(reader)) {
			if (reader->losses->cut <= objects->line.place.line)
				reader->losses->cut = 0;
			reader->position++;
			return true;
		}
		/* If the writer is still at work, what it adds is the rest of this line. */
		if (objects->cut) {
			reader->losses->cut = objects->line.place.line;
			if (objects->lines.source.can_seek)
				lines_seek(&objects->lines, objects->line.place);
			break;
		}
	}
	return false;
}

static struct sample *next(struct reader *reader)
{
	struct sample *sample = advance(reader, NULL) ? reader->last : NULL;

	if (sample)
		reader->last = sample_copy_counters(sample);
	return sample;
}

static void forget_last(struct reader *reader)
{
	sample_free(reader->last);
	reader->last = NULL;
}

static bool skim(struct reader *reader, struct bookmark *bookmark, struct stamp *stamp)
{
	*bookmark = (struct bookmark){ reader->objects.lines.next, reader->machine_place,
				       reader->position };
	forget_last(reader);
	return advance(reader, stamp);
}

static void go_to(struct reader *reader, const struct bookmark *bookmark)
{
	if (bookmark->machine.line && bookmark->machine.line != reader->parsed_machine_line) {
		lines_seek(&reader->objects.lines, bookmark->machine);
		if (!objects_next(&reader->objects) || take_object(reader))
			reject(reader, "the file has changed while it was being read");
	}
	lines_seek(&reader->objects.lines, bookmark->place);
	reader->machine_place = bookmark->machine;
	reader->position = bookmark->position;
	forget_last(reader);
}

const struct reader_ops plain_reader_ops = { next, skim, go_to };
