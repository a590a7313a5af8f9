// SPDX-License-Identifier: GPL-2.0-only
#include "run/measure/printed.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

#define LINES_SHOWN 10

struct output_end {
	char lines[LINES_SHOWN][160];
	long nr_lines; /* in the whole output */
};

/* The first number in the pattern's first group, or in all that it matched if it has none. */
static double number_in(char *line, const regex_t *pattern)
{
	regmatch_t matches[2], *match = &matches[pattern->re_nsub > 0];
	double number;
	char *end;

	if (regexec(pattern, line, ARRAY_SIZE(matches), matches, 0) || match->rm_so < 0)
		return NAN;
	line[match->rm_eo] = '\0';
	for (line += match->rm_so; *line; line++) {
		if (!isdigit((unsigned char)line[*line == '-' || *line == '.']))
			continue;
		number = strtod(line, &end);
		if (*end == ',' && isdigit((unsigned char)end[1]))
			fail(EX_OSERR,
			     "--metric: the comma in '%s' could mean two things; run the command "
			     "with LC_ALL=C",
			     line);
		return isfinite(number) ? number : NAN;
	}
	return NAN;
}

/* Counts the words of @line that are numbers; the 0 of eth0 is none. */
static int numbers_in(char *line, double *last)
{
	int count = 0;

	for (char *word, *end; (word = strsep(&line, " \t:="));) {
		double number = strtod(word, &end);

		if (isdigit((unsigned char)*word) && !*end && isfinite(number)) {
			*last = number;
			count++;
		}
	}
	return count;
}

static void show(const struct output_end *end, const char *name)
{
	if (!end->nr_lines)
		fail(EX_OSERR,
		     "%s printed nothing on its standard output; if its figure goes to the "
		     "standard error, add 2>&1 in a shell",
		     name);
	if (end->nr_lines > LINES_SHOWN)
		warning("these are the last %d of the %ld lines that %s printed:", LINES_SHOWN,
			end->nr_lines, name);
	else
		warning("this is what %s printed:", name);
	for (long i = MAX(end->nr_lines - LINES_SHOWN, 0); i < end->nr_lines; i++)
		fprintf(stderr, "    %s\n", end->lines[i % LINES_SHOWN]);
}

double printed_number(int fd, const regex_t *pattern, const char *name)
{
	FILE *output = must(fdopen(fd, "r"));
	struct output_end end = {};
	double last = NAN;
	char *line = NULL;
	size_t size = 0;
	long count = 0;

	rewind(output);
	while (getline(&line, &size, output) > 0) {
		line[strcspn(line, "\r\n")] = '\0';
		text_set(end.lines[end.nr_lines % LINES_SHOWN], line);
		end.nr_lines++;
		if (pattern) {
			double number = number_in(line, pattern);

			last = isnan(number) ? last : number;
		} else {
			count += numbers_in(line, &last);
		}
	}
	free(line);
	fclose(output);
	if (!isnan(last) && count <= 1)
		return last;

	show(&end, name);
	if (pattern)
		fail(EX_OSERR, "no line of %s's standard output has a number that --metric matches",
		     name);
	fail(EX_OSERR, "%s must print one number, and printed %ld; --metric can pick one out", name,
	     count);
}
