// SPDX-License-Identifier: GPL-2.0-only
/* Writes a recording: a header, then samples, with the machine wherever that has changed. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/stream.h"
#include "lib/text.h"
#include "record/columns.h"
#include "record/frames.h"
#include "record/recording.h"
#include "record/sleeps.h"
#include "record/workload.h"

/* A seek has to read from the last key frame on. */
#define KEY_FRAME_EVERY 64

struct recorder {
	const char *name;
	bool compact;
	struct stream stream; /* After an error it takes nothing, so only the end can be cut. */
	struct json_object *machine; /* This is the one last written. */
	struct sample *last;	     /* Only a compact recording keeps this. */
	long samples;
	uint64_t size, largest_sample;
};

/* What is gathered here goes out in one write. */
struct batch {
	FILE *file;
	char *data;
	size_t size;
};

static void batch_open(struct batch *batch)
{
	batch->file = must(open_memstream(&batch->data, &batch->size));
}

static void batch_close(struct batch *batch)
{
	if (fclose(batch->file))
		must(NULL);
}

static int create(const char *path, bool overwrite)
{
	struct stat status;
	int fd;

	/* A pipe or a terminal holds nothing that could be lost. */
	if (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISBLK(status.st_mode))
		overwrite = true;
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (overwrite ? O_TRUNC : O_EXCL), 0666);
	if (fd < 0 && errno == EEXIST)
		fail(EX_OSERR, "%s exists; choose another name, or overwrite it with --force",
		     path);
	if (fd < 0)
		fail(EX_OSERR, "cannot write to %s: %m", path);
	return fd;
}

/* It does not end the program, as a command of the user's may be running. */
static void report_error(struct recorder *recorder)
{
	char kept[64] = "";

	if (recorder->stream.error == EPIPE)
		return;
	if (recorder->samples > 1)
		text_add(kept, "", "; its first %ld samples can still be replayed",
			 recorder->samples);
	warning("cannot write to %s: %s%s", recorder->name, stream_strerror(recorder->stream.error),
		kept);
}

static bool batch_write(struct batch *batch, struct recorder *recorder)
{
	batch_close(batch);
	if (!stream_write(&recorder->stream, batch->data, batch->size))
		report_error(recorder);
	recorder->size += batch->size;
	free(batch->data);
	return !recorder->stream.error;
}

static struct json_object *object_with(const char *key, struct json_object *value)
{
	struct json_object *object = must(json_object_new_object());

	json_put(object, key, value);
	return object;
}

static struct recorder *start(const char *name, int fd, const struct recording_header *header)
{
	struct json_object *line =
		object_with("format", json_count(header->compact ? COMPACT_FORMAT : PLAIN_FORMAT));
	struct recorder *recorder = must_calloc(1, sizeof(*recorder));
	struct batch batch;

	*recorder = (struct recorder){ name, header->compact, stream_of(fd) };
	json_put(line, "specctrl", fields_write(header_fields, ROWS(header, 1)));
	batch_open(&batch);
	json_print_line(line, batch.file);
	batch_write(&batch, recorder);
	return recorder;
}

struct recorder *recorder_open(const char *path, bool overwrite,
			       const struct recording_header *header)
{
	if (text_is(path, "-"))
		return start("the output", STDOUT_FILENO, header);
	return start(path, create(path, overwrite), header);
}

struct recorder *recorder_try_open(const char *path, const struct recording_header *header)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_EXCL, 0666);

	if (fd < 0)
		warning("cannot write to %s: %m", path);
	return fd < 0 ? NULL : start(path, fd, header);
}

bool recorder_may_replace(const char *path)
{
	static const char beginning[] = "{\"format\":2,\"specctrl\":";
	char found[sizeof(beginning)] = "";
	struct stat status;
	ssize_t count;
	int fd;

	if (lstat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	count = read(fd, found, strlen(beginning));
	close(fd);
	return !count || text_is(found, beginning);
}

uint64_t recorder_size(const struct recorder *recorder)
{
	return recorder->size;
}

uint64_t recorder_largest_sample(const struct recorder *recorder)
{
	return recorder->largest_sample;
}

/* Returns whether @machine differs from the last. */
static bool note_machine(struct recorder *recorder, const struct machine *machine)
{
	struct json_object *body = fields_write(machine_fields, ROWS(machine, 1));
	bool same;

	json_put(body, "cpus", fields_write(cpu_fields, ROWS(machine->cpus, machine->nr_cpus)));
	same = json_object_equal(body, recorder->machine);
	json_object_put(recorder->machine);
	recorder->machine = body;
	return !same;
}

static struct json_object *sample_object(const struct sample *sample, bool with_cpus)
{
	struct json_object *body = fields_write(sample_fields, ROWS(sample, 1));

	if (with_cpus)
		json_put(body, "cpus",
			 fields_write(cpu_sample_fields,
				      ROWS(sample->cpus, sample->machine.nr_cpus)));
	if (sample->workload)
		json_put(body, "workload", workload_write(sample->workload));
	if (sample->sleeps)
		json_put(body, "sleeps", sleeps_write(sample->sleeps));
	return object_with("sample", body);
}

static void put_lines(struct recorder *recorder, const struct sample *sample, FILE *out)
{
	if (note_machine(recorder, &sample->machine))
		json_print_line(object_with("machine", json_object_get(recorder->machine)), out);
	json_print_line(sample_object(sample, true), out);
}

static void put_frame(struct recorder *recorder, const struct sample *sample, FILE *out)
{
	bool is_key = note_machine(recorder, &sample->machine) ||
		      !(recorder->samples % KEY_FRAME_EVERY);
	struct json_object *object = sample_object(sample, false);
	struct batch content;

	if (is_key) {
		json_put(object, "machine", json_object_get(recorder->machine));
		sample_free(recorder->last);
		recorder->last = sample_new(&sample->machine);
	}
	batch_open(&content);
	json_print_line(object, content.file);
	columns_write(sample, recorder->last, content.file);
	batch_close(&content);
	frame_write(is_key, content.data, content.size, out);
	free(content.data);
	memcpy(recorder->last->cpus, sample->cpus, sample->machine.nr_cpus * sizeof(*sample->cpus));
}

bool recorder_add(struct recorder *recorder, const struct sample *sample)
{
	struct batch batch;

	if (recorder->stream.error)
		return false;
	batch_open(&batch);
	(recorder->compact ? put_frame : put_lines)(recorder, sample, batch.file);
	if (!batch_write(&batch, recorder))
		return false;
	recorder->largest_sample = MAX(recorder->largest_sample, batch.size);
	recorder->samples++;
	return true;
}

bool recorder_close(struct recorder *recorder)
{
	struct stream *stream = &recorder->stream;
	bool whole;

	/* A reboot is often next. Syncing each sample would keep other CPUs at work. */
	if (fsync(stream->fd) && errno != EINVAL && errno != EROFS && !stream->error) {
		stream->error = errno;
		report_error(recorder);
	}
	whole = !stream->error || stream->error == EPIPE;
	close(stream->fd);
	json_object_put(recorder->machine);
	sample_free(recorder->last);
	free(recorder);
	return whole;
}
