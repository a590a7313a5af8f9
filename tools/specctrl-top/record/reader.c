// SPDX-License-Identifier: GPL-2.0-only
/* Reads a recording, one line at a time, and finds its way about in it. */
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "record/lines.h"
#include "record/parse.h"
#include "record/recording.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NR_MARKS	4096

/* Where reading can be taken up again. */
struct mark {
	struct place place;
	struct place machine; /* the one in force there; line 0 for none */
};

struct recording {
	struct lines lines;
	struct line line; /* the one in hand */
	struct json_tokener *tokener;
	struct recording_header header;

	struct machine machine;
	struct place machine_place;
	struct sample *last; /* NULL after a seek */
	long number;	     /* of the next sample */
	long cut_line;

	/* marks[i] leads to sample i * stride. When they run out, every other one is dropped. */
	struct mark marks[NR_MARKS];
	long nr_marks, stride;
};

static __noreturn __printf(2, 3) void reject(const struct recording *recording, const char *format,
					     ...)
{
	char why[400];
	va_list args;

	va_start(args, format);
	vsnprintf(why, sizeof(why), format, args);
	va_end(args);
	fail(EX_DATAERR, "%s, line %ld: %s", recording->lines.name, recording->line.place.line,
	     why);
}

static __noreturn void reject_damage(const struct recording *recording, const char *kind,
				     struct damage *damage)
{
	damaged_in(damage, kind);
	reject(recording, "damaged: %s %s", damage->where, damage->what);
}

static bool starts_with(const struct line *line, const char *prefix)
{
	return line->length >= strlen(prefix) && !memcmp(line->text, prefix, strlen(prefix));
}

static bool is_whole(const struct line *line)
{
	return line->text[line->length - 1] == '\n';
}

/* Editors and mailers add blank lines, carriage returns and a byte order mark. */
static bool next_line(struct recording *recording)
{
	struct line *line = &recording->line;

	while (lines_next(&recording->lines, line)) {
		if (starts_with(line, BYTE_ORDER_MARK)) {
			line->text += strlen(BYTE_ORDER_MARK);
			line->length -= strlen(BYTE_ORDER_MARK);
		}
		for (size_t i = 0; i < line->length; i++)
			if (!isspace((unsigned char)line->text[i]))
				return true;
	}
	return false;
}

/* Returns NULL unless the line is one JSON object. */
static struct json_object *parse_line(struct recording *recording)
{
	const struct line *line = &recording->line;
	struct json_object *object;

	json_tokener_reset(recording->tokener);
	object = json_tokener_parse_ex(recording->tokener, line->text, (int)line->length);
	if (json_object_is_type(object, json_type_object) &&
	    json_tokener_get_parse_end(recording->tokener) == line->length)
		return object;
	json_object_put(object);
	return NULL;
}

static __noreturn void reject_foreign(const struct recording *recording)
{
	static const struct {
		const char *magic, *advice;
	} kinds[] = {
		{ "\x1f\x8b", "it is compressed; pipe it through zcat, and name it as -" },
		{ "\x28\xb5\x2f\xfd",
		  "it is compressed; pipe it through zstdcat, and name it as -" },
		{ "\xfd\x37zXZ", "it is compressed; pipe it through xzcat, and name it as -" },
		{ "\xff\xfe", "it is in UTF-16; convert it with iconv -f UTF-16 -t UTF-8" },
		{ "\xfe\xff", "it is in UTF-16; convert it with iconv -f UTF-16 -t UTF-8" },
		{ "{\"format\":1,\"time\"", "it is what --json prints; record -o FILE makes one" },
	};

	for_each_entry(kind, kinds)
		if (starts_with(&recording->line, kind->magic))
			reject(recording, "not a recording: %s", kind->advice);
	reject(recording, "not a recording, or its header is damaged; record -o FILE makes one");
}

static void read_header(struct recording *recording)
{
	struct json_object *line, *format, *body;
	struct damage damage;

	if (!next_line(recording))
		fail(EX_DATAERR, "%s is empty, and so not a recording", recording->lines.name);
	line = parse_line(recording);
	format = json_object_object_get(line, "format");
	body = json_object_object_get(line, "specctrl");
	if (!body || !json_object_is_type(format, json_type_int) || json_object_get_int(format) < 1)
		reject_foreign(recording);
	if (json_object_get_int(format) > RECORDING_FORMAT)
		reject(recording,
		       "format %s is newer than this specctrl-top, which reads up to %d; upgrade "
		       "it",
		       json_object_get_string(format), RECORDING_FORMAT);
	if (!fields_read(header_fields, ROWS(&recording->header, 1), body, &damage))
		reject_damage(recording, "specctrl", &damage);
	json_object_put(line);
}

static void take_machine(struct recording *recording, struct json_object *body)
{
	struct damage damage;

	if (!parse_machine(&recording->machine, body, &damage))
		reject_damage(recording, "machine", &damage);
	recording->machine_place = recording->line.place;
}

static void take_sample(struct recording *recording, struct json_object *body)
{
	struct damage damage;
	struct sample *sample;

	if (!recording->machine_place.line)
		reject(recording, "damaged: a sample comes before any machine");
	sample = sample_new(&recording->machine);
	if (!parse_sample(sample, recording->last, body, &damage))
		reject_damage(recording, "sample", &damage);
	sample_free(recording->last);
	recording->last = sample;
}

/* Returns whether the line in hand was a sample. */
static bool take_line(struct recording *recording)
{
	struct json_object *line = parse_line(recording);
	struct json_object *machine = json_object_object_get(line, "machine");
	struct json_object *sample = json_object_object_get(line, "sample");

	if (machine)
		take_machine(recording, machine);
	else if (sample)
		take_sample(recording, sample);
	else if (json_object_object_get(line, "specctrl"))
		reject(recording, "a second recording begins here; give each a file of its own");
	else if (line)
		reject(recording, "damaged: neither a machine nor a sample");
	else if (is_whole(&recording->line))
		reject(recording, "damaged: not one JSON object");
	else
		recording->cut_line = recording->line.place.line;
	json_object_put(line);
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
	recording->marks[recording->nr_marks++] = (struct mark){ recording->lines.next,
								 recording->machine_place };
}

/* Goes past the next sample. To @skim is to leave it unparsed, which is far quicker. */
static bool advance(struct recording *recording, bool skim)
{
	const struct line *line = &recording->line;

	while (next_line(recording)) {
		if ((skim && is_whole(line) && starts_with(line, "{\"sample\":")) ||
		    take_line(recording)) {
			recording->number++;
			leave_mark(recording);
			return true;
		}
		/* If the writer is still at work, what it adds is the rest of this line. */
		if (!is_whole(line)) {
			if (recording->lines.can_seek)
				lines_seek(&recording->lines, line->place);
			break;
		}
	}
	return false;
}

static void go_to_mark(struct recording *recording, long index)
{
	const struct mark *mark = &recording->marks[index];

	if (mark->machine.line && mark->machine.line != recording->machine_place.line) {
		lines_seek(&recording->lines, mark->machine);
		if (!next_line(recording) || take_line(recording))
			reject(recording, "the file has changed while it was being read");
	}
	lines_seek(&recording->lines, mark->place);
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
	return advance(recording, false) ? sample_copy(recording->last) : NULL;
}

long recording_tell(const struct recording *recording)
{
	return recording->number;
}

bool recording_can_rewind(const struct recording *recording)
{
	return recording->lines.can_seek;
}

const struct recording_header *recording_header(const struct recording *recording)
{
	return &recording->header;
}

struct recording *recording_open(const char *path)
{
	struct recording *recording = must_calloc(1, sizeof(*recording));

	lines_open(&recording->lines, path);
	recording->tokener = must(json_tokener_new());
	json_tokener_set_flags(recording->tokener, JSON_TOKENER_STRICT);
	read_header(recording);
	recording->stride = 1;
	leave_mark(recording);
	return recording;
}

void recording_close(struct recording *recording)
{
	if (recording->cut_line)
		fprintf(stderr, "specctrl-top: %s, line %ld: cut short, and left out\n",
			recording->lines.name, recording->cut_line);
	forget_last(recording);
	machine_free(&recording->machine);
	json_tokener_free(recording->tokener);
	lines_close(&recording->lines);
	free(recording);
}
