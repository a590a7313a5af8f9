// SPDX-License-Identifier: GPL-2.0-only
#include "record/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/draft.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "record/index.h"
#include "record/parts.h"
#include "record/sniff.h"

struct part {
	char *name;
	struct losses losses;
	struct reader *reader; /* The newest part stays open, as its name may pass to another. */
};

struct recording {
	struct part *parts; /* The oldest is first. */
	size_t nr_parts;
	bool has_older_parts;
	struct recording_header header;
	struct index index;
	bool is_indexed;

	size_t current;
	long first_position; /* of the current part */
	struct instant last;
	enum gap_cause gap;
	bool at_mark; /* @last is of the next sample. */
};

static struct part *newest(const struct recording *recording)
{
	return &recording->parts[recording->nr_parts - 1];
}

/* Returns NULL for a part that the recorder has dropped since it was listed. */
static struct reader *reader_of(struct recording *recording, size_t number)
{
	struct part *part = &recording->parts[number];
	int fd;

	if (part->reader)
		return part->reader;
	fd = open(part->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0 && errno != ENOENT)
		fail(EX_DATAERR, "cannot read %s: %m", part->name);
	if (fd >= 0)
		part->reader = reader_open(part->name, fd, true, &part->losses);
	return part->reader;
}

/* Returns the reader of part @number, wherever that stands; or NULL. */
static struct reader *switch_to(struct recording *recording, size_t number)
{
	struct part *part = &recording->parts[recording->current];

	if (number != recording->current && part != newest(recording)) {
		reader_close(part->reader);
		part->reader = NULL;
	}
	recording->current = number;
	return reader_of(recording, number);
}

/* Each part that release 0.1.0 wrote is a run of its own. */
static uint64_t default_run(const struct recording *recording)
{
	return recording->has_older_parts ? recording->current + 1 : 0;
}

static void add_part(struct recording *recording, char *name)
{
	recording->parts = must_grow(recording->parts, recording->nr_parts, sizeof(struct part));
	recording->parts[recording->nr_parts++] = (struct part){ name };
}

/* The file that is open as @fd may have become an older part meanwhile, and the rest are newer. */
static void add_older_parts(struct recording *recording, const char *path, int fd)
{
	struct stat opened = {}, status;
	size_t count;
	long *numbers = parts_list(path, &count);

	if (count && !fstat(fd, &opened) && !file_is_a_part(path))
		count = 0;
	for (size_t i = 0; i < count; i++) {
		char *name = part_path(path, numbers[i]);

		if (!stat(name, &status) && status.st_ino == opened.st_ino &&
		    status.st_dev == opened.st_dev) {
			free(name);
			break;
		}
		add_part(recording, name);
	}
	recording->has_older_parts = recording->nr_parts;
	free(numbers);
}

/* The newest part may be empty, if the disk is full or the recorder has only just begun it. */
static void choose_header(struct recording *recording)
{
	for (size_t number = recording->nr_parts; number--;) {
		const struct reader *reader = switch_to(recording, number);

		if (reader)
			recording->header = reader->header;
		if (*recording->header.version)
			break;
	}
	switch_to(recording, 0);
}

struct recording *recording_open(const char *path, bool rewind)
{
	struct recording *recording = must_calloc(1, sizeof(*recording));
	bool standard = text_is(path, "-");
	const char *name = standard ? "the input" : path;
	int fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			    open(path, O_RDONLY | O_CLOEXEC);
	int error = fd < 0 ? errno : 0;

	if (!standard)
		add_older_parts(recording, path, fd);
	if (error && (error != ENOENT || !recording->has_older_parts))
		fail(EX_DATAERR, "cannot read %s: %s", name, strerror(error));
	if (!error) {
		if (rewind && lseek(fd, 0, SEEK_CUR) < 0)
			fd = spool_pipe(fd, name);
		add_part(recording, must(strdup(name)));
		newest(recording)->reader = reader_open(newest(recording)->name, fd,
							recording->has_older_parts,
							&newest(recording)->losses);
	}
	choose_header(recording);
	if (recording->header.continues && !recording->has_older_parts)
		warning("%s is only one part of a flight recording, whose older parts are not "
			"beside it; specctrl-top cut makes one file of them all",
			name);
	return recording;
}

/* An older part that was cut short is where a run was killed, and its gap tells of that. */
static bool warn_of_losses(const struct part *part, bool is_newest)
{
	const struct losses *losses = &part->losses;

	if (losses->header)
		warning("%s: its header is damaged, and it was read without", part->name);
	if (losses->nr_damaged == 1)
		warning("%s, frame %ld: damaged, and left out", part->name, losses->first_damaged);
	else if (losses->nr_damaged)
		warning("%s, frame %ld: damaged; %ld frames up to frame %ld are left out",
			part->name, losses->first_damaged, losses->nr_damaged,
			losses->last_damaged);
	if (losses->cut && is_newest)
		warning("%s, %s %ld: cut short, and left out", part->name, losses->unit,
			losses->cut);
	return !losses->nr_damaged;
}

bool recording_was_cut(const struct recording *recording)
{
	return newest(recording)->losses.cut;
}

bool recording_close(struct recording *recording)
{
	bool whole = true;

	for (struct part *part = recording->parts; part <= newest(recording); part++) {
		if (part->reader)
			source_verify(&part->reader->objects.lines.source);
		whole &= warn_of_losses(part, part == newest(recording));
		reader_close(part->reader);
		free(part->name);
	}
	index_free(&recording->index);
	free(recording->parts);
	free(recording);
	return whole;
}

const struct recording_header *recording_header(const struct recording *recording)
{
	return &recording->header;
}

static enum gap_cause gap_between(const struct stamp *earlier, const struct stamp *later)
{
	if (later->run != earlier->run || later->time_ns <= earlier->time_ns)
		return GAP_STOPPED;
	return earlier->number && later->number != earlier->number + 1 ? GAP_LOST : GAP_NONE;
}

static void note_sample(struct recording *recording, struct sample *sample, bool after_damage)
{
	struct stamp stamp;

	sample->run = sample->run ?: default_run(recording);
	stamp = stamp_of(sample);
	recording->gap = GAP_NONE;
	if (recording->last.known && !recording->at_mark)
		recording->gap = gap_between(&recording->last.stamp, &stamp);
	if (recording->gap && after_damage)
		recording->gap = GAP_DAMAGED;
	if (!recording->at_mark)
		instant_advance(&recording->last, stamp);
	recording->at_mark = false;
}

struct sample *recording_next(struct recording *recording)
{
	struct reader *reader = reader_of(recording, recording->current);
	bool after_damage = false;

	for (;;) {
		struct sample *sample = NULL;

		if (reader) {
			reader->passed_damage = false;
			sample = reader->ops->next(reader);
			after_damage |= reader->passed_damage;
		}
		if (sample)
			note_sample(recording, sample, after_damage);
		if (sample || recording->current == recording->nr_parts - 1)
			return sample;

		recording->first_position = recording_tell(recording);
		reader = switch_to(recording, recording->current + 1);
		if (reader)
			reader->ops->go_to(reader, &reader->start);
	}
}

double recording_offset_ns(const struct recording *recording)
{
	return recording->last.offset_ns;
}

enum gap_cause recording_gap(const struct recording *recording)
{
	return recording->gap;
}

long recording_tell(const struct recording *recording)
{
	const struct reader *reader = recording->parts[recording->current].reader;

	return recording->first_position + (reader ? reader->position : 0);
}

bool recording_can_rewind(const struct recording *recording)
{
	return recording->has_older_parts ||
	       newest(recording)->reader->objects.lines.source.can_seek;
}

static void go_to_mark(struct recording *recording, const struct mark *mark)
{
	struct reader *reader;

	if (!mark)
		return;
	reader = switch_to(recording, mark->part);
	if (!reader)
		fail(EX_DATAERR,
		     "%s was dropped by its recorder while it was being read; try again",
		     recording->parts[mark->part].name);
	reader->ops->go_to(reader, &mark->bookmark);
	recording->first_position = mark->position - mark->bookmark.position;
	recording->last = mark->instant;
	recording->at_mark = true;
}

static struct stamp first_stamp(struct recording *recording, size_t number)
{
	struct reader *reader = number < recording->nr_parts ? switch_to(recording, number) : NULL;
	struct stamp stamp = {};
	struct bookmark first;

	if (reader) {
		reader->ops->go_to(reader, &reader->start);
		reader->ops->skim(reader, &first, &stamp);
	}
	return stamp;
}

/* The first call leaves the recording at its start. */
static const struct index *index_of(struct recording *recording)
{
	if (recording->is_indexed)
		return &recording->index;
	for (size_t number = 0; number < recording->nr_parts; number++) {
		struct stamp following = first_stamp(recording, number + 1);
		struct reader *reader = switch_to(recording, number);

		if (reader)
			index_add_part(&recording->index, number, reader, default_run(recording),
				       following);
	}
	recording->is_indexed = true;
	go_to_mark(recording, index_find(&recording->index, 0, 0));
	return &recording->index;
}

long recording_seek(struct recording *recording, long position)
{
	const struct mark *mark = index_find(index_of(recording), position, INFINITY);
	long now = recording_tell(recording);

	if (mark && (position < now || mark->position > now))
		go_to_mark(recording, mark);
	for (struct sample *sample;
	     recording_tell(recording) < position && (sample = recording_next(recording));)
		sample_free(sample);
	return recording_tell(recording);
}

void recording_seek_before(struct recording *recording, double offset_ns)
{
	go_to_mark(recording, index_find(index_of(recording), LONG_MAX, offset_ns));
}

long recording_length(struct recording *recording)
{
	return index_of(recording)->nr_samples;
}

const struct steady_clock *recording_clocks(struct recording *recording, size_t *count)
{
	*count = index_of(recording)->nr_clocks;
	return recording->index.clocks;
}
