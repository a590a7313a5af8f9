/* SPDX-License-Identifier: GPL-2.0-only */
/* One run of what measure compares, pinned on one CPU: our own loop, or the user's command. */
#ifndef CLI_BENCHMARK_H
#define CLI_BENCHMARK_H

#include <regex.h>

#include "cli/watch.h"

/* These return NAN if a signal, left in @watch, asked us to stop. */

/* Millions of indirect calls a second, over @ns. */
double benchmark_loop(struct watch *watch, int cpu, uint64_t ns);

/*
 * The command's run time in seconds or, with @pattern, the number that it printed. If the
 * command fails, so does this, with its status.
 */
double benchmark_command(struct watch *watch, int cpu, char *const argv[], const regex_t *pattern);

#endif
