/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes batch output, in the format that was asked for, and says what a failed write means. */
#ifndef RUN_OUTPUT_H
#define RUN_OUTPUT_H

#include "lib/draft.h"
#include "lib/stream.h"
#include "run/options.h"

struct output {
	const struct options *options;
	struct stream stream;
	FILE *file;
	long reports;
	struct draft draft;
	bool is_one_piece; /* Its reports replace -o FILE at output_finish(), not from the first. */

	/* These hold the reports that output_open_queued() has yet to deliver. */
	bool queued;
	char *queue;
	size_t queue_size, queue_sent;
	long dropped;
};

/* Opens -o FILE, or else takes @usual. What FILE holds stays until there is a report for it. */
void output_open(struct output *output, const struct options *options, FILE *usual);

/* Ends a run's one result. If a signal cut the run short, that result replaces nothing. */
void output_finish(struct output *output);

/*
 * Opens @usual for reports that must not hold up a recording. They wait in memory for a slow
 * reader, and an error is no failure until output_close_queued().
 */
void output_open_queued(struct output *output, const struct options *options, FILE *usual);
void output_close_queued(struct output *output);

/* Fails if the output would replace a recording, or what we or the user's command are to read. */
void output_guard_inputs(const struct options *options, bool writes_a_recording);

/* These return false once the reader has closed the pipe. Any other error is a failure. */
bool output_report(struct output *output, const struct report *report);
bool output_flush(FILE *file, const char *name);

/* Writes the verdict with every cause and fix, as check does. */
void output_explain(struct output *output, const struct report *report);

/* Returns the width to break lines at, or 0 if the output is no terminal. */
int output_width(const struct output *output);

#endif
