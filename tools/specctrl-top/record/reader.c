// SPDX-License-Identifier: GPL-2.0-only
/* Reads a recording, one line at a time, and finds its way about in it. */
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "record/compact_reader.h"
#include "record/parse.h"
#include "record/recording.h"

#define NR_MARKS 4096

/* Reading can be taken up again at a mark. */
struct mark {
	struct place place;
	struct place machine; /* This one is in force there. Its line is 0 if none is. */
};

struct recording {
	struct objects objects;
	struct recording_header header;
	struct compact_reader *compact; /* The rest is for a recording that is in lines. */

	struct machine machine;
	struct place machine_place;
	struct sample *last; /* It is NULL after a seek. */
	long number;	     /* This is the number of the next sample. */
	long cut_line;

	/* marks[i] leads to sample i * stride. When they run out, every other one is dropped. */
	struct mark marks[NR_MARKS];
	long nr_marks, stride;
};

#define reject(recording, ...) objects_reject(&(recording)->objects, __VA_ARGS__)

static __noreturn void reject_foreign(const struct recording *recording, struct json_object *first,
				      bool has_nul)
{
	if (json_object_object_get(first, "verdict"))
		reject(recording,
		       "not a recording: it is what --json prints; record -o FILE makes one");
	if (has_nul)
		reject(recording,
		       "not a recording: it is not UTF-8 text; if it is UTF-16, convert it "
		       "with iconv -f UTF-16 -t UTF-8, and if it is an archive, unpack it");
	reject(recording, "not a recording, or its header is damaged; record -o FILE makes one");
}

static void read_header(struct recording *recording)
{
	struct json_object *line, *format, *body;
	struct objects *objects = &recording->objects;
	struct damage damage;
	bool has_nul, is_number;

	if (!objects_next(objects))
		fail(EX_DATAERR, "%s is empty, and so not a recording", objects->lines.source.name);
	has_nul = memchr(objects->line.text, 0, objects->line.length);
	line = objects_parse(objects);
	format = json_object_object_get(line, "format");
	body = json_object_object_get(line, "specctrl");
	is_number = json_object_is_type(format, json_type_int) ||
		    json_object_is_type(format, json_type_double);
	if (!body || !is_number || json_object_get_int(format) < 1)
		reject_foreign(recording, line, has_nul);
	if (json_object_get_double(format) > COMPACT_FORMAT)
		reject(recording,
		       "format %s is newer than this specctrl-top, which reads up to %d; upgrade "
		       "it",
		       json_object_get_string(format), COMPACT_FORMAT);
	if (!fields_read(header_fields, ROWS(&recording->header, 1), body, &damage))
		objects_reject_damage(&recording->objects, "specctrl", &damage);
	if (json_object_get_int(format) == COMPACT_FORMAT)
		recording->compact = compact_open(objects);
	json_object_put(line);
}

static void take_machine(struct recording *recording, struct json_object *body)
{
	struct damage damage;

	if (!parse_machine(&recording->machine, body, &damage))
		objects_reject_damage(&recording->objects, "machine", &damage);
	recording->machine_place = recording->objects.line.place;
}

static void take_sample(struct recording *recording, struct json_object *body)
{
	struct damage damage;
	struct sample *sample;

	if (!recording->machine_place.line)
		reject(recording, "damaged: a sample comes before any machine");
	sample = sample_new(&recording->machine);
	if (!parse_sample(sample, recording->last, body, &damage))
		objects_reject_damage(&recording->objects, "sample", &damage);
	sample_free(recording->last);
	recording->last = sample;
}

/* Returns whether the object in hand was a sample. */
static bool take_object(struct recording *recording)
{
	struct json_object *object = objects_parse(&recording->objects);
	struct json_object *machine = json_object_object_get(object, "machine");
	struct json_object *sample = json_object_object_get(object, "sample");

	if (machine)
		take_machine(recording, machine);
	else if (sample)
		take_sample(recording, sample);
	else if (json_object_object_get(object, "specctrl"))
		reject(recording, "a second recording begins here; give each a file of its own");
	else if (object)
		reject(recording, "damaged: neither a machine nor a sample");
	else if (!recording->objects.cut)
		reject(recording, "damaged: not one JSON object");
	json_object_put(object);
	return !machine && sample;
}

static void leave_mark(struct recording *recording)
{
	if (recording->number != recording->nr_marks * recording->stride)
		return;
	if (recording->nr_marks == NR_MARKS) {
		recording->nr_marks /= 2;
		recording->stride *= 2;
		for (long i = 0; i < recording->nr_marks; i++)
			recording->marks[i] = recording->marks[2 * i];
	}
	recording->marks[recording->nr_marks++] = (struct mark){ recording->objects.lines.next,
								 recording->machine_place };
}

/* The last line may be cut short, which only parsing it can tell. */
static bool is_whole_sample(const struct objects *objects)
{
	static const char start[] = "{\"sample\":";
	const struct line *line = &objects->line;

	return line->length > strlen(start) && !memcmp(line->text, start, strlen(start)) &&
	       lines_more_in_hand(&objects->lines);
}

/* Goes past the next sample. To @skim is to leave it unparsed, which is far quicker. */
static bool advance(struct recording *recording, bool skim)
{
	struct objects *objects = &recording->objects;

	while (objects_next(objects)) {
		if ((skim && is_whole_sample(objects)) || take_object(recording)) {
			if (recording->cut_line <= objects->line.place.line)
				recording->cut_line = 0;
			recording->number++;
			leave_mark(recording);
			return true;
		}
		/* If the writer is still at work, what it adds is the rest of this line. */
		if (objects->cut) {
			recording->cut_line = objects->line.place.line;
			if (recording_can_rewind(recording))
				lines_seek(&objects->lines, objects->line.place);
			break;
		}
	}
	return false;
}

static void go_to_mark(struct recording *recording, long index)
{
	const struct mark *mark = &recording->marks[index];

	if (mark->machine.line && mark->machine.line != recording->machine_place.line) {
		lines_seek(&recording->objects.lines, mark->machine);
		if (!objects_next(&recording->objects) || take_object(recording))
			reject(recording, "the file has changed while it was being read");
	}
	lines_seek(&recording->objects.lines, mark->place);
	recording->number = index * recording->stride;
}

static void forget_last(struct recording *recording)
{
	sample_free(recording->last);
	recording->last = NULL;
}

long recording_seek(struct recording *recording, long number)
{
	long index = MIN(MAX(number, 0) / recording->stride, recording->nr_marks - 1);

	if (recording->compact)
		return compact_seek(recording->compact, number);
	if (number == recording->number)
		return number;
	forget_last(recording);
	if (number < recording->number || index * recording->stride > recording->number)
		go_to_mark(recording, index);
	while (recording->number < number && advance(recording, true))
		;
	forget_last(recording);
	return recording->number;
}

struct sample *recording_next(struct recording *recording)
{
	if (recording->compact)
		return compact_next(recording->compact);
	return advance(recording, false) ? sample_copy(recording->last) : NULL;
}

long recording_tell(const struct recording *recording)
{
	return recording->compact ? compact_tell(recording->compact) : recording->number;
}

bool recording_can_rewind(const struct recording *recording)
{
	return recording->objects.lines.source.can_seek;
}

const struct recording_header *recording_header(const struct recording *recording)
{
	return &recording->header;
}

struct recording *recording_open(const char *path)
{
	struct recording *recording = must_calloc(1, sizeof(*recording));

	objects_open(&recording->objects, path);
	read_header(recording);
	recording->stride = 1;
	leave_mark(recording);
	return recording;
}

void recording_close(struct recording *recording)
{
	if (recording->compact)
		recording->cut_line = compact_close(recording->compact);
	if (recording->cut_line)
		warning("%s, %s %ld: cut short, and left out", recording->objects.lines.source.name,
			recording->objects.unit, recording->cut_line);
	forget_last(recording);
	machine_free(&recording->machine);
	objects_close(&recording->objects);
	free(recording);
}
