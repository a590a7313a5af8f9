/* SPDX-License-Identifier: GPL-2.0-only */
/* Where batch output goes, in the format that was asked for, and what a failed write means. */
#ifndef RUN_OUTPUT_H
#define RUN_OUTPUT_H

#include "run/options.h"

struct output {
	const struct options *options;
	FILE *file;
	long reports;
};

/* Opens -o FILE, or else takes @usual. */
void output_open(struct output *output, const struct options *options, FILE *usual);

/* Fails if -o names the file @input, which opening it would destroy. */
void output_spare(const struct options *options, const char *input);

/* These return false once the reader has closed the pipe. Any other error is a failure. */
bool output_report(struct output *output, const struct report *report);
bool output_flush(FILE *file, const char *name);

/* The width to break lines at, or 0 if it is no terminal. */
int output_width(const struct output *output);

#endif
