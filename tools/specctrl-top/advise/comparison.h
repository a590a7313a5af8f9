/* SPDX-License-Identifier: GPL-2.0-only */
/* Judges an experiment: whether each round had what it should, and what the pairs then show. */
#ifndef ADVISE_COMPARISON_H
#define ADVISE_COMPARISON_H

#include "model/measurement.h"

/* A sibling that is busy for no more than this share of the time counts as idle. */
#define IDLE_SIBLING_AT_MOST 0.1

enum answer round_is_confirmed(const struct measurement *measurement, const struct round *round,
			       enum arm arm);

/* With fewer than FEWEST_PAIRS that count, only their number is filled in. */
struct comparison compare_pairs(const struct pair *pairs, size_t count);

/* The t that Student's distribution stays within, either way, with probability @confidence. */
double student_t(double confidence, size_t freedom);

#endif
