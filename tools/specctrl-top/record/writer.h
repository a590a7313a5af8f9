/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a recording to one file or pipe. */
#ifndef RECORD_WRITER_H
#define RECORD_WRITER_H

#include "model/sample.h"
#include "record/header.h"

struct recorder;

/*
 * "-" is the standard output. A file that exists is a failure, unless we may @overwrite it. Even
 * then it stays as it is until recorder_publish().
 */
struct recorder *recorder_open(const char *path, bool overwrite,
			       const struct recording_header *header);

/* These return false once no more can be written, which has been reported. */
bool recorder_add(struct recorder *recorder, const struct sample *sample);

/* Replaces the file's old contents. From then on a kill cannot lose a sample that was added. */
bool recorder_publish(struct recorder *recorder);

/* Returns false if a write has failed. A closed pipe is no failure. */
bool recorder_close(struct recorder *recorder);

#endif
