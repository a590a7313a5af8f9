/* SPDX-License-Identifier: GPL-2.0-only */
/* Where in a recording each time is, as far as skimming it tells. */
#ifndef RECORD_INDEX_H
#define RECORD_INDEX_H

#include "record/reader.h"
#include "record/recording.h"

/* A sample, and how long after the recording's first it came. */
struct instant {
	bool known;
	struct stamp stamp;
	double offset_ns;
};

/* Moves @instant on to a later sample. */
void instant_advance(struct instant *instant, struct stamp later);

struct mark {
	size_t part;
	struct bookmark bookmark;
	long position; /* among the samples of all parts */
	struct instant instant;
};

/* It starts out zeroed. */
struct index {
	struct mark *marks;
	size_t nr_marks;
	struct steady_clock *clocks;
	size_t nr_clocks;

	struct instant end;
	long nr_samples;
};

/*
 * Adds the next part. A legacy part's samples, which have no run, are given @run. @following is the
 * first stamp of the part after it, or zero.
 */
void index_add_part(struct index *index, size_t part, struct reader *reader, uint64_t run,
		    struct stamp following);
void index_free(struct index *index);

/* Returns the last mark that lies before both, or else the first; or NULL if there is none. */
const struct mark *index_find(const struct index *index, long position, double offset_ns);

#endif
