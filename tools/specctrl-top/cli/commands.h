/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists the subcommands. Each has a file of its own, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "lib/base.h"

enum command_id {
	COMMAND_TOP,
	COMMAND_CHECK,
	COMMAND_MEASURE,
	COMMAND_RECORD,
	COMMAND_REPLAY,
	COMMAND_CUT,
	COMMAND_DIFF,
	COMMAND_EXPORT,
	NR_COMMANDS
};

struct options;

struct command {
	const char *name; /* It is "" for the default command. */
	int (*run)(const struct options *options);
	const char *usage;
	const char *help;
	double default_seconds;
	int nr_operands, nr_optional;
	bool takes_program;
};

extern const struct command commands[NR_COMMANDS];

int top_run(const struct options *options);
int check_run(const struct options *options);
int measure_run(const struct options *options);
int record_run(const struct options *options);
int replay_run(const struct options *options);
int cut_run(const struct options *options);
int diff_run(const struct options *options);
int export_run(const struct options *options);

#endif
