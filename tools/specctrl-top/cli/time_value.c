// SPDX-License-Identifier: GPL-2.0-only
#include "cli/time_value.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "lib/fail.h"
#include "lib/text.h"

/* This was in 2001, and no recording lasts for as long. */
#define LEAST_SINCE_1970 1e9

static const char *take_unit(const char *text, double *seconds)
{
	static const struct {
		const char *name;
		double seconds;
	} units[] = {
		{ "ms", 0.001 }, { "sec", 1 },	{ "s", 1 },	{ "min", 60 },
		{ "m", 60 },	 { "h", 3600 }, { "d", 86400 },
	};

	for_each_entry(unit, units) {
		if (!strncasecmp(text, unit->name, strlen(unit->name))) {
			*seconds *= unit->seconds;
			return text + strlen(unit->name);
		}
	}
	return NULL;
}

static bool parse_seconds(const char *text, struct time_option *time)
{
	const char *rest = text + (*text == '+' || *text == '@');
	double sum = 0;

	do {
		char *end;
		double seconds = strtod(rest, &end);

		if (!isdigit((unsigned char)*rest))
			return false;
		/* Only a number that stands alone may go without a unit: 1h30 could mean either. */
		rest = *end || sum ? take_unit(end + strspn(end, " "), &seconds) : end;
		if (!rest)
			return false;
		rest += strspn(rest, " ");
		sum += seconds;
	} while (*rest);

	time->kind = *text == '@' || sum >= LEAST_SINCE_1970 ? TIME_SINCE_1970 : TIME_SINCE_START;
	time->ns = sum * NSEC_PER_SEC;
	return isfinite(time->ns);
}

static const char *take_clock(const char *text, struct tm *tm)
{
	const char *rest = strptime(text, "%H:%M", tm);

	if (rest && *rest == ':')
		rest = strptime(rest, ":%S", tm);
	return rest && *rest == '.' ? rest + 1 + strspn(rest + 1, "0123456789") : rest;
}

static bool parse_clock(const char *text, struct time_option *time)
{
	struct tm tm = {};
	const char *rest = take_clock(text, &tm);

	*time = (struct time_option){
		TIME_OF_DAY, (tm.tm_hour * 3600.0 + tm.tm_min * 60 + tm.tm_sec) * NSEC_PER_SEC
	};
	return rest && !*rest;
}

static bool parse_date(const char *text, struct time_option *time)
{
	struct tm tm = { .tm_isdst = -1 }, zone = {};
	const char *rest = strptime(text, "%Y-%m-%d", &tm);
	int day = tm.tm_mday;
	time_t seconds;

	if (rest && (*rest == 'T' || *rest == ' '))
		rest = take_clock(rest + 1, &tm);
	if (!rest)
		return false;
	if (*rest && !text_is(rest, " UTC") && !text_is(strptime(rest, " %z", &zone) ?: rest, ""))
		return false;

	seconds = *rest ? timegm(&tm) - zone.tm_gmtoff : mktime(&tm);
	*time = (struct time_option){ TIME_SINCE_1970, (double)seconds * NSEC_PER_SEC };
	/* The 30th of February would have become a day in March. */
	return tm.tm_mday == day;
}

const char *value_time(const char *text, struct time_option *time)
{
	char *copy = must(strdup(text));
	const char *trimmed = text_trim(copy);
	bool parsed = parse_seconds(trimmed, time) || parse_clock(trimmed, time) ||
		      parse_date(trimmed, time);

	free(copy);
	return parsed ?
		       NULL :
		       "a time since the start, such as 90 or 1h30m, a time of day, such as 03:10, "
		       "or a date and time, such as '2026-01-31 03:10'";
}
