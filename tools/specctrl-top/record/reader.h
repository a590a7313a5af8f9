/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the samples of one file. plain_reader.c and compact_reader.c each do so for their form. */
#ifndef RECORD_READER_H
#define RECORD_READER_H

#include "record/frames.h"
#include "record/header.h"
#include "record/objects.h"
#include "record/parse.h"

/* Reading can be taken up again at a bookmark. */
struct bookmark {
	struct place place;
	struct place machine; /* In a plain file, this one is in force there. */
	long position;	      /* So many samples come before it, damaged ones included. */
};

/* What could not be read, as numbers of lines or frames; or 0. It outlasts a reader. */
struct losses {
	const char *unit;
	long cut;
	long first_damaged, last_damaged, nr_damaged;
	bool header;
};

struct reader {
	const struct reader_ops *ops;
	struct objects objects;
	struct recording_header header;
	struct losses *losses;
	struct bookmark start;
	long position;	    /* of the next sample */
	bool passed_damage; /* Whoever wants to know when that happens clears this. */

	struct sample *last; /* It is NULL unless the sample before the next was read. */
	struct frame frame;  /* Only a compact file has this, and only a plain one the rest. */
	struct place machine_place; /* of the machine that is in force */
	struct machine machine;
	long parsed_machine_line; /* where @machine is from; skimming parses none */
};

/* The next sample is read against these, and has no use for the threads or the sleeps. */
static inline struct sample *sample_copy_counters(const struct sample *sample)
{
	struct sample counters = *sample;

	counters.workload = NULL;
	counters.sleeps = NULL;
	return sample_copy(&counters);
}

struct reader_ops {
	/* Returns the next sample for the caller to free, or NULL at the end. */
	struct sample *(*next)(struct reader *reader);

	/*
	 * Goes past the next sample at which reading could be taken up, and reads as little as it
	 * can. Returns false at the end. After this only go_to() makes next() safe again.
	 */
	bool (*skim)(struct reader *reader, struct bookmark *bookmark, struct stamp *stamp);
	void (*go_to)(struct reader *reader, const struct bookmark *bookmark);
};

/*
 * The first three arguments are those of source_open(). Damage that cannot be passed over is a
 * failure, with EX_DATAERR. A part that holds no frame reads as one with no sample.
 */
struct reader *reader_open(const char *name, int fd, bool is_part, struct losses *losses);
void reader_close(struct reader *reader);

#endif
