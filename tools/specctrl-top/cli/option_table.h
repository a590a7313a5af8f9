/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists each option's names, the commands that take it, what it does, and its line of help. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "cli/options.h"

struct option_entry {
	const char *name;
	char letter;
	const char *argument;  /* It is NULL if the option takes none. */
	unsigned int commands; /* This is a mask of command_ids. */
	/* Returns NULL, or what it expected in place of @argument. */
	const char *(*set)(struct options *options, char *argument);
	const char *help;
};

extern const struct option_entry option_table[];
extern const int nr_options;

#endif
