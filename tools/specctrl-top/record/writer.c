// SPDX-License-Identifier: GPL-2.0-only
#include "record/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/draft.h"
#include "lib/fail.h"
#include "lib/stream.h"
#include "lib/text.h"
#include "record/encoder.h"

struct recorder {
	const char *name;
	struct draft draft;
	struct stream stream; /* After an error it takes nothing, so only the end can be cut. */
	struct encoder *encoder;
	long samples;
};

static void create(struct draft *draft, const char *path, bool overwrite)
{
	struct stat status;

	/* A pipe or a terminal holds nothing that could be lost. */
	if (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISBLK(status.st_mode))
		overwrite = true;
	if (overwrite) {
		errno = draft_open(draft, path);
	} else {
		errno = 0;
		draft->fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_EXCL, 0666);
	}
	if (errno == EEXIST)
		fail(EX_OSERR, "%s exists; choose another name, or overwrite it with --force",
		     path);
	if (errno)
		fail(EX_OSERR, "cannot write to %s: %m", path);
}

/* It does not end the program, as a command of the user's may be running. */
static void report_error(struct recorder *recorder)
{
	char kept[64] = "";

	if (recorder->stream.error == EPIPE)
		return;
	if (draft_is_pending(&recorder->draft))
		text_set(kept, "; it stays as it was");
	else if (recorder->samples > 1)
		text_add(kept, "", "; its first %ld samples can still be replayed",
			 recorder->samples);
	warning("cannot write to %s: %s%s", recorder->name, stream_strerror(recorder->stream.error),
		kept);
}

struct recorder *recorder_open(const char *path, bool overwrite,
			       const struct recording_header *header)
{
	struct recorder *recorder = must_calloc(1, sizeof(*recorder));
	bool standard = text_is(path, "-");

	recorder->name = standard ? "the output" : path;
	recorder->draft = (struct draft){ STDOUT_FILENO, -1 };
	if (!standard)
		create(&recorder->draft, path, overwrite);
	recorder->stream = stream_of(recorder->draft.fd);
	recorder->encoder = encoder_new(header);
	return recorder;
}

bool recorder_add(struct recorder *recorder, const struct sample *sample)
{
	size_t size;
	char *bytes;

	if (recorder->stream.error)
		return false;
	bytes = encoder_encode(recorder->encoder, sample, !recorder->samples, &size);
	if (stream_write(&recorder->stream, bytes, size))
		recorder->samples++;
	else
		report_error(recorder);
	free(bytes);
	return !recorder->stream.error;
}

bool recorder_publish(struct recorder *recorder)
{
	if (recorder->stream.error)
		return false;
	recorder->stream.error = draft_publish(&recorder->draft);
	if (recorder->stream.error)
		report_error(recorder);
	return !recorder->stream.error;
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
	if (draft_is_pending(&recorder->draft))
		close(recorder->draft.target);
	encoder_free(recorder->encoder);
	free(recorder);
	return whole;
}
