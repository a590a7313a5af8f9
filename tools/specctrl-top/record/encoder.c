// SPDX-License-Identifier: GPL-2.0-only
#include "record/encoder.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "record/frames.h"
#include "record/sleeps.h"
#include "record/tables.h"
#include "record/workload.h"

/* A seek has to read from the last key frame on, and damage costs all up to the next. */
#define KEY_FRAME_EVERY	   64
#define KEY_FRAME_EVERY_NS (300 * NSEC_PER_SEC)

struct encoder {
	struct recording_header header;
	struct json_object *machine; /* This is the one last written. */

	/* Only a compact recording has the rest. */
	struct frame_writer frames;
	struct sample *last; /* It has the CPUs of the last sample, and the stamp of its key. */
	long since_key;
};

struct encoder *encoder_new(const struct recording_header *header)
{
	struct encoder *encoder = must_calloc(1, sizeof(*encoder));

	encoder->header = *header;
	return encoder;
}

void encoder_restart(struct encoder *encoder)
{
	json_object_put(encoder->machine);
	encoder->machine = NULL;
}

void encoder_free(struct encoder *encoder)
{
	if (!encoder)
		return;
	json_object_put(encoder->machine);
	frame_writer_free(&encoder->frames);
	sample_free(encoder->last);
	free(encoder);
}

static void close_memory(FILE *file)
{
	if (fclose(file))
		must(NULL);
}

static struct json_object *object_with(const char *key, struct json_object *value)
{
	struct json_object *object = must(json_object_new_object());

	json_put(object, key, value);
	return object;
}

static struct json_object *with_header(const struct encoder *encoder, struct json_object *object)
{
	json_put(object, "specctrl", fields_write(header_fields, ROWS(&encoder->header, 1)));
	return object;
}

/* Returns whether @machine differs from the last. */
static bool note_machine(struct encoder *encoder, const struct machine *machine)
{
	struct json_object *body = fields_write(machine_fields, ROWS(machine, 1));
	bool same;

	json_put(body, "cpus", fields_write(cpu_fields, ROWS(machine->cpus, machine->nr_cpus)));
	same = json_object_equal(body, encoder->machine);
	json_object_put(encoder->machine);
	encoder->machine = body;
	return !same;
}

static struct json_object *sample_object(const struct sample *sample, bool packed)
{
	struct json_object *body = fields_write(sample_fields, ROWS(sample, 1));

	if (!packed)
		json_put(body, "cpus",
			 fields_write(cpu_sample_fields,
				      ROWS(sample->cpus, sample->machine.nr_cpus)));
	if (sample->workload)
		json_put(body, "workload", workload_write(sample->workload, packed));
	if (sample->sleeps)
		json_put(body, "sleeps", sleeps_write(sample->sleeps));
	return object_with("sample", body);
}

static void put_lines(struct encoder *encoder, const struct sample *sample, FILE *out)
{
	if (note_machine(encoder, &sample->machine))
		json_print_line(object_with("machine", json_object_get(encoder->machine)), out);
	json_print_line(sample_object(sample, false), out);
}

static bool needs_key_frame(struct encoder *encoder, const struct sample *sample)
{
	return note_machine(encoder, &sample->machine) || encoder->since_key == KEY_FRAME_EVERY ||
	       sample->run != encoder->last->run ||
	       sample->time_ns - encoder->last->time_ns >= KEY_FRAME_EVERY_NS;
}

/* The tables come last, but have to be out of @object before that is written. */
static void put_content(struct json_object *object, const struct sample *sample,
			const struct sample *base, FILE *out)
{
	struct json_object *body = json_object_object_get(object, "sample");
	char *tables;
	size_t size;
	FILE *file = must(open_memstream(&tables, &size));

	tables_move_out(json_object_object_get(body, "workload"), file);
	close_memory(file);
	json_print_line(object, out);
	columns_write(cpu_sample_fields, ROWS(sample->cpus, sample->machine.nr_cpus), base->cpus,
		      out);
	fwrite(tables, size, 1, out);
	free(tables);
}

static void put_frame(struct encoder *encoder, const struct sample *sample, FILE *out)
{
	struct json_object *object = sample_object(sample, true);
	bool is_key = needs_key_frame(encoder, sample);
	char *content;
	size_t size;
	FILE *file = must(open_memstream(&content, &size));

	if (is_key) {
		json_put(with_header(encoder, object), "machine",
			 json_object_get(encoder->machine));
		sample_free(encoder->last);
		encoder->last = sample_new(&sample->machine);
		encoder->last->run = sample->run;
		encoder->last->time_ns = sample->time_ns;
		encoder->since_key = 0;
	}
	put_content(object, sample, encoder->last, file);
	close_memory(file);
	frame_write(&encoder->frames, is_key, content, size, out);
	free(content);
	memcpy(encoder->last->cpus, sample->cpus, sample->machine.nr_cpus * sizeof(*sample->cpus));
	encoder->since_key++;
}

char *encoder_encode(struct encoder *encoder, const struct sample *sample, bool first, size_t *size)
{
	int format = encoder->header.compact ? COMPACT_FORMAT : PLAIN_FORMAT;
	char *bytes;
	FILE *out = must(open_memstream(&bytes, size));

	if (first) {
		encoder_restart(encoder);
		json_print_line(with_header(encoder, object_with("format", json_count(format))),
				out);
	}
	(encoder->header.compact ? put_frame : put_lines)(encoder, sample, out);
	close_memory(out);
	return bytes;
}
