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
#include "record/fields.h"
#include "record/holders.h"
#include "record/recording.h"
#include "record/sleeps.h"
#include "record/workload.h"

struct recorder {
	const char *name;
	struct stream
		stream; /* It takes nothing after an error, so only the last line can be cut. */
	FILE *file;
	struct json_object *machine; /* This is the one last written. */
	long samples;
};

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

/* Takes over @line and @body. */
static bool write_line(struct recorder *recorder, struct json_object *line, const char *kind,
		       struct json_object *body)
{
	json_put(line, kind, body);
	json_print_line(line, recorder->file);
	fflush(recorder->file);
	if (recorder->stream.error)
		report_error(recorder);
	return !recorder->stream.error;
}

struct recorder *recorder_open(const char *path, bool overwrite,
			       const struct recording_header *header)
{
	struct recorder *recorder = must_calloc(1, sizeof(*recorder));
	struct json_object *line = must(json_object_new_object());
	bool standard = text_is(path, "-");

	recorder->name = standard ? "the output" : path;
	recorder->stream = stream_of(standard ? STDOUT_FILENO : create(path, overwrite));
	recorder->file = must(stream_file(&recorder->stream));
	json_put(line, "format", json_count(RECORDING_FORMAT));
	write_line(recorder, line, "specctrl", fields_write(header_fields, ROWS(header, 1)));
	return recorder;
}

static bool add_machine(struct recorder *recorder, const struct machine *machine)
{
	struct json_object *body = fields_write(machine_fields, ROWS(machine, 1));
	bool same;

	holders_write_text(&machine->dma, body);
	json_put(body, "cpus", fields_write(cpu_fields, ROWS(machine->cpus, machine->nr_cpus)));
	same = json_object_equal(body, recorder->machine);
	json_object_put(recorder->machine);
	recorder->machine = body;
	return same || write_line(recorder, must(json_object_new_object()), "machine",
				  json_object_get(body));
}

bool recorder_add(struct recorder *recorder, const struct sample *sample)
{
	struct json_object *body;

	if (recorder->stream.error || !add_machine(recorder, &sample->machine))
		return false;
	body = fields_write(sample_fields, ROWS(sample, 1));
	json_put(body, "cpus",
		 fields_write(cpu_sample_fields, ROWS(sample->cpus, sample->machine.nr_cpus)));
	if (sample->workload)
		json_put(body, "workload", workload_write(sample->workload));
	if (sample->sleeps)
		json_put(body, "sleeps", sleeps_write(sample->sleeps));
	if (!write_line(recorder, must(json_object_new_object()), "sample", body))
		return false;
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
	fclose(recorder->file);
	close(stream->fd);
	json_object_put(recorder->machine);
	free(recorder);
	return whole;
}
