/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes samples to a file, and reads them back. Documentation/format.rst has the formats. */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "model/sample.h"

/* A format is added only when an older reader would be misled. A new field needs none. */
#define PLAIN_FORMAT   1
#define COMPACT_FORMAT 2

/* This says what a run was asked to do, so that a replay can do the same. */
struct recording_header {
	char version[32]; /* This is the writer's own. */
	uint64_t interval_ns;
	struct cpuset cpus; /* These are from -c. Empty means all. */
	double threshold;
	bool command; /* It spans the life of a command, and gave one report. */
	bool compact; /* This is for the writer. */
};

struct recorder;

/* "-" is the standard output. A file that exists is a failure, unless we may @overwrite it. */
struct recorder *recorder_open(const char *path, bool overwrite,
			       const struct recording_header *header);

/* The same for a new file, but a failure is a warning, and gives NULL. */
struct recorder *recorder_try_open(const char *path, const struct recording_header *header);

/* Whether @path is a file that holds a compact recording, or nothing. */
bool recorder_may_replace(const char *path);

/* These count the bytes that have been written: in all, and for any one sample. */
uint64_t recorder_size(const struct recorder *recorder);
uint64_t recorder_largest_sample(const struct recorder *recorder);

/* Once this returns true, a kill cannot lose @sample. False means that no more can be written. */
bool recorder_add(struct recorder *recorder, const struct sample *sample);

/* Returns false if a write has failed, which has been reported. A closed pipe is no failure. */
bool recorder_close(struct recorder *recorder);

/* The reader's functions all fail with EX_DATAERR and a line number where they meet damage. */
struct recording;

/* "-" is the standard input. Closing warns if the last line was found to be cut short. */
struct recording *recording_open(const char *path);
void recording_close(struct recording *recording);

const struct recording_header *recording_header(const struct recording *recording);

/* Returns the next sample for the caller to free, or NULL at the end. */
struct sample *recording_next(struct recording *recording);

/* Returns the number of the sample that is next, counted from 0. */
long recording_tell(const struct recording *recording);

/* A pipe can only be read forwards. */
bool recording_can_rewind(const struct recording *recording);

/* Makes sample @number the next. Returns that number, or how many there are if that is less. */
long recording_seek(struct recording *recording, long number);

#endif
