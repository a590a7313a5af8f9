// SPDX-License-Identifier: GPL-2.0-only
#include "cli/time_value.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"

/* This was in 2001, and no recording lasts for as long. */
#define LEAST_SINCE_1970 1e9

/* The same in milliseconds, as Grafana and many logs count. */
#define LEAST_MS_SINCE_1970 1e12

static const char *after_blanks(const char *text)
{
	return text + strspn(text, " ,");
}

/* Returns what follows @word, or NULL if @text does not start with it as a whole. */
static const char *after_word(const char *text, const char *word)
{
	size_t length = strlen(word);

	return strncasecmp(text, word, length) != 0 || isalpha((unsigned char)text[length]) ?
		       NULL :
		       after_blanks(text + length);
}

static const char *take_unit(const char *text, double *seconds)
{
	static const struct {
		const char *names[5];
		double seconds;
	} units[] = {
		{ { "ms" }, 0.001 },
		{ { "s", "sec", "second", "seconds" }, 1 },
		{ { "m", "min", "mins", "minute", "minutes" }, 60 },
		{ { "h", "hour", "hours" }, 3600 },
		{ { "d", "day", "days" }, 86400 },
	};

	for_each_entry(unit, units) {
		for_each_entry(name, unit->names) {
			if (*name && after_word(text, *name)) {
				*seconds *= unit->seconds;
				return after_word(text, *name);
			}
		}
	}
	return NULL;
}

/* Returns what follows a length such as "90" or "1h30m", or NULL. */
static const char *take_duration(const char *text, double *sum)
{
	bool alone = true;

	*sum = 0;
	do {
		char *end;
		double seconds = strtod(text, &end);

		if (!isdigit((unsigned char)*text))
			return NULL;
		/* Only a number that stands alone may go without a unit: 1h30 could mean either. */
		text = *end || !alone ? take_unit(end + strspn(end, " "), &seconds) : end;
		*sum += seconds;
		alone = false;
	} while (text && isdigit((unsigned char)*text));
	return isfinite(*sum * NSEC_PER_SEC) ? text : NULL;
}

static bool parse_duration(const char *text, struct time_option *time)
{
	double seconds = 0;
	const char *rest = after_word(text, "now") ?:
				   take_duration(text + !!strchr("+-@", *text), &seconds);
	bool ago = rest && (after_word(text, "now") || !strcasecmp(rest, "ago"));

	if (!rest || (*rest && strcasecmp(rest, "ago") != 0))
		return false;
	*time = (struct time_option){ TIME_SINCE_START, seconds * NSEC_PER_SEC };
	if (ago) {
		time->kind = TIME_SINCE_1970;
		time->ns = (double)clock_read(CLOCK_REALTIME) - time->ns;
	} else if (*text == '-') {
		time->kind = TIME_BEFORE_END;
	} else if (*text == '@' || seconds >= LEAST_SINCE_1970) {
		time->kind = TIME_SINCE_1970;
		time->ns /= seconds >= LEAST_MS_SINCE_1970 ? 1000 : 1;
		time->has_fraction = seconds >= LEAST_MS_SINCE_1970 || strchr(text, '.');
	}
	return true;
}

/* These four return what follows the part that they take, which may be missing. */
static const char *take_weekday(const char *text, struct time_option *time)
{
	struct tm tm = {};
	const char *rest = strptime(text, "%a", &tm);

	if (!rest)
		return text;
	time->weekday = tm.tm_wday ?: 7;
	return after_blanks(rest);
}

static void set_date(struct time_option *time, const struct tm *tm, bool with_year)
{
	time->year = with_year ? tm->tm_year + 1900 : 0;
	time->month = tm->tm_mon + 1;
	time->day = tm->tm_mday;
}

static const char *take_date(const char *text, struct time_option *date)
{
	static const char *const formats[] = { "%Y-%m-%d", "%b %d %Y", "%b %d, %Y",
					       "%d %b %Y", "%b %d",    "%d %b" };
	static const char *const days_ago[] = { "today", "yesterday" };
	struct tm tm;

	for (int days = 0; days < ARRAY_SIZE(days_ago); days++) {
		if (!after_word(text, days_ago[days]))
			continue;
		localtime_r(&(time_t){ time(NULL) }, &tm);
		tm.tm_mday -= days;
		timegm(&tm);
		set_date(date, &tm, true);
		return after_word(text, days_ago[days]);
	}
	for_each_entry(format, formats) {
		/* A date that has no year may be the 29th of February. */
		struct tm typed = { .tm_year = 100 };
		const char *rest = strptime(text, *format, &typed);

		/* The 30th of February would become a day in March, and 03:10 is no year 3. */
		tm = typed;
		if (!rest || timegm(&tm) < 0 || tm.tm_mday != typed.tm_mday || *rest == ':')
			continue;
		set_date(date, &tm, strchr(*format, 'Y'));
		return after_blanks(rest + (*rest == 'T'));
	}
	return text;
}

static const char *take_clock(const char *text, struct time_option *time)
{
	struct tm tm = {};
	const char *rest = strptime(text, "%H:%M:%S", &tm) ?: strptime(text, "%H:%M", &tm);
	double digit_ns = NSEC_PER_SEC;

	if (!rest)
		return text;
	time->ns = (tm.tm_hour * 3600.0 + tm.tm_min * 60 + tm.tm_sec) * NSEC_PER_SEC;
	time->has_fraction = (*rest == '.' || *rest == ',') && isdigit((unsigned char)rest[1]);
	for (rest += time->has_fraction; time->has_fraction && isdigit((unsigned char)*rest);
	     rest++)
		time->ns += (*rest - '0') * (digit_ns /= 10);
	return after_blanks(rest);
}

/* An abbreviation such as CST has several meanings, so only those of the local zone are known. */
static const char *take_zone(const char *text, struct time_option *time)
{
	time_t now = clock_timespec(clock_read(CLOCK_REALTIME)).tv_sec;
	struct tm tm = {};
	const char *rest = strptime(text, "%z", &tm);

	rest = rest ?: after_word(text, "UTC") ?: after_word(text, "GMT");
	tzset();
	for (int season = 0; !rest && season < 4; season++) {
		localtime_r(&(time_t){ now - season * 91L * 86400 }, &tm);
		rest = after_word(text, tm.tm_zone);
	}
	time->has_zone = rest;
	time->zone = tm.tm_gmtoff;
	return rest ?: text;
}

static bool parse_calendar(const char *text, struct time_option *time)
{
	const char *rest;

	*time = (struct time_option){ TIME_ON_CALENDAR };
	rest = take_clock(take_date(take_weekday(text, time), time), time);
	return rest != text && !*take_zone(rest, time);
}

const char *value_time(const char *text, struct time_option *time)
{
	char *copy = must(strdup(text));
	char *trimmed = text_trim(copy);
	size_t length = strlen(trimmed);
	bool parsed;

	/* A time that is copied from a sentence brings its stop with it, or its brackets. */
	if (length && strchr(".,:;]", trimmed[length - 1]))
		trimmed[length - 1] = '\0';
	trimmed += *trimmed == '[';
	parsed = *trimmed && (parse_duration(trimmed, time) || parse_calendar(trimmed, time));
	time->typed = text;
	free(copy);
	return parsed ? NULL :
			"a time of day, such as 03:10, 'yesterday 02:30' or '2026-01-31 03:10'; a "
			"time since the start, such as 1h30m; or one before the end, such as -2h";
}
