/* SPDX-License-Identifier: GPL-2.0-only */
/* One round of what measure compares: our own loop, the user's command, or a running service. */
#ifndef RUN_MEASURE_BENCHMARK_H
#define RUN_MEASURE_BENCHMARK_H

#include <regex.h>

#include "model/measurement.h"
#include "run/measure/loop.h"
#include "run/sampling_loop.h"

/* All of these return false if a signal, which is left in @sampling, asked us to stop. */

bool benchmark_wait(struct sampling_loop *sampling, uint64_t ns);

/* These fill in the round's value, and its SSBD where that is known. */

bool benchmark_loop(struct sampling_loop *sampling, enum loop_kind kind, int cpu, uint64_t ns,
		    struct round *round);

/*
 * The value is the command's run time in seconds or, with @pattern, the number that it printed. If
 * the command fails, so does this, with its status.
 */
bool benchmark_command(struct sampling_loop *sampling, int cpu, char *const argv[],
		       const regex_t *pattern, struct round *round);

/* The value is the rise a second, over @ns, of the total that the shell command @counter prints. */
bool benchmark_counter(struct sampling_loop *sampling, char *counter, const regex_t *pattern,
		       uint64_t ns, struct round *round);

#endif
