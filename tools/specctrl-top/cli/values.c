// SPDX-License-Identifier: GPL-2.0-only
#include "cli/values.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "run/options.h"

#define SPACES	   " \t\r\n"
#define SEPARATORS "," SPACES

struct unit {
	const char *name;
	double scale;
};

static const char *skip(const char *text, const char *characters)
{
	return text + strspn(text, characters);
}

/* Returns whether @text is @word, in any case, with nothing but spaces around it. */
static bool is_word(const char *text, const char *word)
{
	text = skip(text, SPACES);
	return !strncasecmp(text, word, strlen(word)) && !*skip(text + strlen(word), SPACES);
}

/* Moves @text past a decimal number. Returns -1 if none is there, and LONG_MAX for a huge one. */
static long take_number(const char **text)
{
	const char *digits = skip(*text, SPACES);

	return isdigit((unsigned char)*digits) ? strtol(digits, (char **)text, 10) : -1;
}

/* Takes @sign and the number after it. Returns @otherwise if @sign does not come next. */
static long take_after(const char **text, char sign, long otherwise)
{
	const char *next = skip(*text, SPACES);

	if (*next != sign)
		return otherwise;
	*text = next + 1;
	return take_number(text);
}

/* The kernel writes FIRST-LAST:USED/GROUP for a part of each group, and taskset FIRST-LAST:STEP. */
static int add_range(struct cpuset *cpus, const char **text)
{
	long first = take_number(text), last = take_after(text, '-', first);
	long used = take_after(text, ':', 1), group = take_after(text, '/', LONG_MIN);

	if (group == LONG_MIN) {
		group = used;
		used = 1;
	}
	if (first < 0 || last < first || used < 1 || group < used)
		return -EINVAL;
	if (last >= CPU_LIMIT)
		return -ERANGE;
	for (long cpu = first; cpu <= last; cpu++)
		if ((cpu - first) % group < used)
			cpuset_add(cpus, (int)cpu);
	return 0;
}

static int parse_list(struct cpuset *cpus, const char *text)
{
	int err = 0;

	*cpus = (struct cpuset){};
	while (!err && *(text = skip(text, SEPARATORS)))
		err = add_range(cpus, &text);
	return err;
}

/* Only the 0x tells a mask from a list, and /proc and sysfs print their masks without it. */
static const char *parse_cpus(struct cpuset *cpus, const char *text)
{
	bool is_mask = !strncasecmp(text, "0x", 2);
	int err = is_mask ? cpuset_parse_mask(cpus, text + 2) : parse_list(cpus, text);
	struct cpuset mask;
	bool could_be_mask = !cpuset_parse_mask(&mask, text) && !cpuset_empty(&mask);

	if (err && could_be_mask && (err == -EINVAL || *text == '0'))
		return "a list of CPUs, or a mask with 0x before it";
	if (err == -ERANGE)
		return "CPUs that exist";
	if (err || cpuset_empty(cpus))
		return "a list of CPUs, such as 2 or 2-5,8";

	if (could_be_mask && text[0] == '0' && isdigit((unsigned char)text[1])) {
		char *list = cpuset_format(cpus);

		warning("%s is read as a list, and means CPU %s; for a mask, write 0x%s", text,
			list, text);
		free(list);
	}
	return NULL;
}

const char *value_cpus(const char *text, struct cpuset *cpus)
{
	const char *expected;
	char *copy;

	if (is_word(text, "all")) {
		memset(cpus, 0xff, sizeof(*cpus));
		return NULL;
	}
	copy = must(strdup(text));
	expected = parse_cpus(cpus, text_trim(copy));
	free(copy);
	return expected;
}

/* Returns NAN unless @text is a number and one of @units, which end with one that has no name. */
static double parse_quantity(const char *text, const struct unit *units)
{
	char *end;
	double number = strtod(text, &end);

	for (; end > text && units->name; units++)
		if (is_word(end, units->name))
			return number * units->scale;
	return NAN;
}

const char *value_interval(const char *text, uint64_t *ns)
{
	static const struct unit units[] = {
		{ "", 1e9 },   { "us", 1e3 },	{ "ms", 1e6 },	 { "s", 1e9 }, { "sec", 1e9 },
		{ "m", 60e9 }, { "min", 60e9 }, { "h", 3600e9 }, {},
	};
	double length = round(parse_quantity(text, units));

	if (strchr(text, ','))
		return "a decimal point and no comma, as in 0.5 or 1500ms";
	if (!(length >= SHORTEST_INTERVAL * 1e9 && length <= LONGEST_INTERVAL * 1e9))
		return "seconds, from 0.01 to 86400, or a time such as 500ms or 1m";
	*ns = (uint64_t)length;
	return NULL;
}

const char *value_stall(const char *text, double *ns)
{
	static const struct unit units[] = {
		{ "us", 1e3 },	 { "\u00b5s", 1e3 }, { "usec", 1e3 }, { "ms", 1e6 },
		{ "msec", 1e6 }, { "s", 1e9 },	     { "sec", 1e9 },  {},
	};

	*ns = NSEC_PER_USEC * round(parse_quantity(text, units) / NSEC_PER_USEC);
	if (strchr(text, ','))
		return "a decimal point and no comma, as in 0.5ms";
	if (!(*ns >= NSEC_PER_USEC && *ns <= 3600.0 * NSEC_PER_SEC))
		return "a time with its unit, from 1us to 3600s, such as 500us or 10ms";
	return NULL;
}

const char *value_percent(const char *text, double *share)
{
	static const struct unit units[] = { { "", 1 }, { "%", 1 }, {} };

	*share = parse_quantity(text, units) / 100;
	if (strchr(text, ','))
		return "a decimal point and no comma, as in 2.5";
	return *share >= 0 && *share <= 1 ? NULL : "a percentage, from 0 to 100";
}

const char *value_size(const char *text, uint64_t *bytes)
{
	static const char prefixes[] = "KMGT";
	const char *prefix;
	char *rest;
	double size = strtod(text, &rest);

	rest += strspn(rest, " ");
	prefix = *rest ? strchr(prefixes, toupper((unsigned char)*rest)) : NULL;
	if (prefix) {
		size *= pow(1024, (double)(prefix - prefixes + 1));
		rest += 1 + (rest[1] == 'i');
	}
	rest += *rest == 'B' || *rest == 'b';
	if (*rest || !(size >= 16 * 1024 && size <= pow(1024, 4)))
		return "a size from 16K to 1T, such as 500M";
	*bytes = (uint64_t)size;
	return NULL;
}

const char *value_count(const char *text, long *count)
{
	errno = 0;
	*count = take_number(&text);
	return *count > 0 && !errno && is_word(text, "") ? NULL : "a whole number, 1 or more";
}

static void add_id(int id, int **ids, size_t *count)
{
	for (size_t i = 0; i < *count; i++)
		if ((*ids)[i] == id)
			return;
	*ids = must_grow(*ids, *count, sizeof(**ids));
	(*ids)[(*count)++] = id;
}

const char *value_ids(const char *text, int **ids, size_t *count)
{
	if (!*skip(text, SEPARATORS))
		return "a process id (if pidof or pgrep was to give it, that found none)";
	while (*(text = skip(text, SEPARATORS))) {
		long id = take_number(&text);

		if (id < 1 || id > INT_MAX)
			return "a process id, or several with commas or spaces between them";
		add_id((int)id, ids, count);
	}
	return NULL;
}
