/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a recording: one file, or all the parts of a flight recording as one.
 * Documentation/reference/format.rst has the formats. Damage that cannot be passed over is a
 * failure, with EX_DATAERR and the number of the line.
 */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "model/gap.h"
#include "model/sample.h"
#include "record/header.h"

struct recording;

/* "-" is the standard input. With @rewind a pipe is read to its end first, and is like a file. */
struct recording *recording_open(const char *path, bool rewind);

/* Warns of what was cut short or damaged. Returns false for the latter. */
bool recording_close(struct recording *recording);

/* Returns the header of the newest part. */
const struct recording_header *recording_header(const struct recording *recording);

/* Returns the next sample for the caller to free, or NULL at the end. */
struct sample *recording_next(struct recording *recording);

/*
 * These tell of the sample that was returned last: how long after the recording's first it came,
 * and why it makes no interval with the one before. Its offset rises whatever the clocks do.
 */
double recording_offset_ns(const struct recording *recording);
enum gap_cause recording_gap(const struct recording *recording);

/* Returns the position of the sample that is next, counted from 0. */
long recording_tell(const struct recording *recording);

/* A pipe can only be read forwards, and the rest of these functions are not for one. */
bool recording_can_rewind(const struct recording *recording);

/* Returns the number of samples. After this only a seek makes recording_next() safe again. */
long recording_length(struct recording *recording);

/* Makes the sample at @position the next. Returns that, or how many there are if that is less. */
long recording_seek(struct recording *recording, long position);

/* Makes a sample the next that is not long before @offset_ns, or else the first. */
void recording_seek_before(struct recording *recording, double offset_ns);

/* The offsets between which the time of day ran on without a step. */
struct steady_clock {
	double from_ns, to_ns;
	uint64_t from_wall_ns;
};

/* Returns them in order. They cover the recording, and last as long as it is open. */
const struct steady_clock *recording_clocks(struct recording *recording, size_t *count);

/* Whether what has been read so far was found to end in the middle of a sample. */
bool recording_was_cut(const struct recording *recording);

#endif
