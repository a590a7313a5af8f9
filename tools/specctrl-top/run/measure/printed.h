/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the number in what a benchmark or a counter printed. */
#ifndef RUN_MEASURE_PRINTED_H
#define RUN_MEASURE_PRINTED_H

#include <regex.h>

/*
 * Reads the file @fd from its start, and closes it. The number is the last that @pattern matches,
 * or with no pattern the only one. If there is none, this fails, and shows the end of the output.
 */
double printed_number(int fd, const regex_t *pattern, const char *name);

#endif
