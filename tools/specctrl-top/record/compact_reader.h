/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the samples of a compact recording, from just after its header. */
#ifndef RECORD_COMPACT_READER_H
#define RECORD_COMPACT_READER_H

#include "model/sample.h"
#include "record/objects.h"

struct compact_reader;

struct compact_reader *compact_open(struct objects *objects);

/* Returns the number of a last frame that was cut short, or 0. */
long compact_close(struct compact_reader *reader);

/* These do as recording.h says. */
struct sample *compact_next(struct compact_reader *reader);
long compact_tell(const struct compact_reader *reader);
long compact_seek(struct compact_reader *reader, long number);

#endif
