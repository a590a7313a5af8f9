/* SPDX-License-Identifier: GPL-2.0-only */
/* Numeric arguments of the rig's programs. */
#ifndef RIG_NUMBER_H
#define RIG_NUMBER_H

#include <err.h>
#include <stdlib.h>
#include <sysexits.h>

static inline double real_argument(const char *name, const char *text, double min, double max)
{
	char *end;
	double value = strtod(text, &end);

	if (end == text || *end || !(value >= min && value <= max))
		errx(EX_USAGE, "%s must be a number from %.10g to %.10g, not '%s'", name, min, max,
		     text);
	return value;
}

static inline long whole_argument(const char *name, const char *text, long min, long max)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (end == text || *end || value < min || value > max)
		errx(EX_USAGE, "%s must be a whole number from %ld to %ld, not '%s'", name, min,
		     max, text);
	return value;
}

#endif
