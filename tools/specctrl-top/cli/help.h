/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints --help, --version and --list, from the tables that they describe. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "lib/base.h"
#include "run/options.h"

__noreturn void help_print_listing(const struct options *options);

#endif
