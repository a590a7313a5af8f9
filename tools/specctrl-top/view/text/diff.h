/* SPDX-License-Identifier: GPL-2.0-only */
/* A comparison of two recordings, for people and as JSON. */
#ifndef VIEW_TEXT_DIFF_H
#define VIEW_TEXT_DIFF_H

#include <stdio.h>

#include "model/diff.h"

/* Why the exposure has the outcome that it has, in a sentence for each reason. */
const char *diff_summary(const struct diff *diff);

/* That of the harm which leads. */
const char *diff_outcome_name(const struct diff *diff);

void diff_print(const struct diff *diff, FILE *out);
void diff_print_json(const struct diff *diff, FILE *out);

#endif
