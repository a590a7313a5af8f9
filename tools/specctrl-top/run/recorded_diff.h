/* SPDX-License-Identifier: GPL-2.0-only */
/* Compares the two recordings that the options name, each taken as a whole. */
#ifndef RUN_RECORDED_DIFF_H
#define RUN_RECORDED_DIFF_H

#include "run/options.h"

void recorded_diff_print(const struct options *options);

#endif
