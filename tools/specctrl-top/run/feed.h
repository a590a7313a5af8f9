/* SPDX-License-Identifier: GPL-2.0-only */
/* A run of intervals, from this machine or from a recording, and the batch output made of it. */
#ifndef RUN_FEED_H
#define RUN_FEED_H

#include "record/narrow.h"
#include "record/recording.h"
#include "record/writer.h"
#include "run/output.h"
#include "run/sampling_loop.h"
#include "run/time_range.h"
#include "run/whole_run.h"

/* Every feed has at least one interval. */
struct feed {
	bool (*next)(struct feed *feed, struct account *interval); /* false at the end */
	long left;		 /* of -n; 0 for no end, and -1 once it is over */
	struct whole_run *whole; /* is given each interval too, unless it is NULL */
};

bool feed_next(struct feed *feed, struct account *account);

/* Prints a report on each interval. */
void feed_print(struct feed *feed, const struct scope *scope, struct output *output);

/* Returns one report on all that is left, with its history, for a run that starts at @first. */
struct report *feed_report(struct feed *feed, const struct scope *scope,
			   const struct sample *first);

struct recording_header recording_header_for(const struct options *options);

/* This machine, until a signal comes, or for the life of the options' command. */
struct live_feed {
	struct feed feed;
	struct sampling_loop *sampling;
	struct recorder *recorder;
	pid_t child;
	int status; /* the command's, once it has ended; 0 if there is none */
};

/* Starts the command, if any. Every new sample goes to @recorder too, unless that is NULL. */
void live_feed_start(struct live_feed *live, struct sampling_loop *sampling,
		     const struct options *options, struct recorder *recorder);

/*
 * Where the standard error is a terminal, the first has the run summed from now on, and the second
 * tells it there as check would.
 */
void live_feed_keep_summary(struct live_feed *live, const struct scope *scope);
void live_feed_end_summary(struct live_feed *live, bool print);

/* The intervals of a recording that lie between --from and --to. */
struct recorded_feed {
	struct feed feed;
	const char *path;
	struct recording *recording;
	struct narrowing narrowing;
	struct scope scope; /* the recording's, but for what the options say */
	struct time_range range;
	long first_position; /* of the range's first sample */

	struct sample *sample;	    /* where the next interval starts */
	struct sample *ahead;	    /* where it ends, if that has been read */
	double sample_ns, ahead_ns; /* their offsets in the recording */

	struct gap gap; /* that has been passed, and not yet told */
	/* This is told of each gap, unless it is NULL. At first it warns, or tells @feed.whole. */
	void (*tell_gap)(struct recorded_feed *recorded, const struct gap *gap);
};

/* Fails unless the range holds an interval, and the recording covers the CPUs of -c. */
void recorded_feed_open(struct recorded_feed *recorded, const char *path,
			const struct options *options);

/* Returns false if samples were damaged, which has been told. */
bool recorded_feed_close(struct recorded_feed *recorded);

/*
 * Returns the sample that ends the next interval, or NULL. It passes over any gap, which changes
 * @sample. Once it has returned one, that interval can be skipped.
 */
const struct sample *recorded_feed_peek(struct recorded_feed *recorded);
void recorded_feed_skip(struct recorded_feed *recorded);

/* Returns the number of intervals. A seek must follow. */
long recorded_feed_length(struct recorded_feed *recorded);

/* Makes interval @number the next, or the last if there are fewer. Returns which, from 0. */
long recorded_feed_seek(struct recorded_feed *recorded, long number);

#endif
