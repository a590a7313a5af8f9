/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the command line. One table of options serves the parser and --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/commands.h"
#include "run/options.h"

/* Exits after --help and the like, and with EX_USAGE and one line after a mistake. */
void options_parse(struct options *options, int argc, char **argv);

#endif
