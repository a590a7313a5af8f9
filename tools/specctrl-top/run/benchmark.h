/* SPDX-License-Identifier: GPL-2.0-only */
/* One run of what measure compares, pinned on one CPU: our own loop, or the user's command. */
#ifndef RUN_BENCHMARK_H
#define RUN_BENCHMARK_H

#include <regex.h>

#include "run/sampling_loop.h"

/* These return NAN if a signal, left in @sampling, asked us to stop. */

/* Millions of indirect calls a second, over @ns. */
double benchmark_loop(struct sampling_loop *sampling, int cpu, uint64_t ns);

/*
 * The command's run time in seconds or, with @pattern, the number that it printed. If the
 * command fails, so does this, with its status.
 */
double benchmark_command(struct sampling_loop *sampling, int cpu, char *const argv[],
			 const regex_t *pattern);

#endif
