/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the paired rounds of measure, and prints what they show. */
#ifndef RUN_MEASURE_EXPERIMENT_H
#define RUN_MEASURE_EXPERIMENT_H

#include <regex.h>

#include "run/options.h"

/* @pattern is --metric, or NULL. Returns 0, or 128 plus the signal that cut the rounds short. */
int experiment_run(const struct options *options, const regex_t *pattern);

#endif
