/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line. One table of options serves the parser and --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/commands.h"
#include "view/batch.h"

#define SHORTEST_INTERVAL 0.01 /* seconds */
#define LONGEST_INTERVAL  86400

enum format {
	FORMAT_ANY, /* the screen on a terminal, else the table */
	FORMAT_TABLE,
	FORMAT_CSV,
	FORMAT_JSON,
};

struct options {
	const struct command *command;
	char **operands; /* as many as the command takes */
	char **program;	 /* what follows "--", or NULL */

	uint64_t interval_ns;
	long count; /* 0 for no end */
	struct scope scope;
	bool threshold_given;
	int pid;
	bool hardware;
	struct cpuset housekeeping;
	const char *root;
	const char *metric;

	enum format format;
	struct layout layout;
	const char *output;
	bool force;

	const char *prometheus;
	bool per_cpu;
};

/* Exits after --help and the like, and with EX_USAGE and one line after a mistake. */
void options_parse(struct options *options, int argc, char **argv);

#endif
