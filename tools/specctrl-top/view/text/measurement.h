/* SPDX-License-Identifier: GPL-2.0-only */
/* What measure prints: a line a round, then the result, in words or as JSON. */
#ifndef VIEW_TEXT_MEASUREMENT_H
#define VIEW_TEXT_MEASUREMENT_H

#include <stdio.h>

#include "model/measurement.h"

/* Bounds that are closer than this stand for one figure, and two figures that are do not differ. */
#define SAME_SHARE 0.05

/* "IBRS held", "sibling idle" */
const char *measurement_arm_name(const struct measurement *measurement, enum arm arm);

/* What a value is in, such as "s". It is empty for a number that a command printed. */
const char *measurement_unit(const struct measurement *measurement);

/* "loop", "run-time", "printed" or "counter" */
const char *measurement_metric_id(const struct measurement *measurement);

/* "difference", "no-difference" or "too-noisy" */
const char *measurement_outcome_id(const struct measurement *measurement);

/* "25.0%" or "0.02%", without its sign; and "+6.8% to +43.2%". */
const char *measurement_say_size(double change);
const char *measurement_say_range(const struct comparison *result);

/* The result and then its caveats, a paragraph to a line. It lasts until say_forget(). */
const char *measurement_text(const struct measurement *measurement);

/* Prints a round of the pair that is under way. */
void measurement_print_round(const struct measurement *measurement, enum arm arm, FILE *out);

/* A @width of 0 leaves long lines whole. */
void measurement_print(const struct measurement *measurement, FILE *out, int width);
void measurement_print_json(const struct measurement *measurement, FILE *out);

#endif
