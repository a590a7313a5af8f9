// SPDX-License-Identifier: GPL-2.0-only
#include "run/calendar.h"

#include <string.h>
#include <time.h>

#include "lib/fail.h"

void moments_add(struct moments *moments, double ns)
{
	size_t at = moments->count;

	while (at && moments->ns[at - 1] > ns)
		at--;
	if (at && moments->ns[at - 1] == ns)
		return;
	moments->ns = must_grow(moments->ns, moments->count, sizeof(*moments->ns));
	memmove(moments->ns + at + 1, moments->ns + at, (moments->count++ - at) * sizeof(ns));
	moments->ns[at] = ns;
}

static bool is_on(const struct time_option *time, const struct tm *day)
{
	return (!time->month || (time->month == day->tm_mon + 1 && time->day == day->tm_mday)) &&
	       (!time->weekday || time->weekday % 7 == day->tm_wday);
}

static void add_on_day(struct moments *moments, const struct time_option *time, struct tm typed)
{
	int of_day = (int)(time->ns / NSEC_PER_SEC);
	double fraction_ns = time->ns - (double)of_day * NSEC_PER_SEC;
	bool exists = false;

	typed.tm_hour = of_day / 3600;
	typed.tm_min = of_day / 60 % 60;
	typed.tm_sec = of_day % 60;
	if (time->has_zone) {
		moments_add(moments,
			    (double)(timegm(&typed) - time->zone) * NSEC_PER_SEC + fraction_ns);
		return;
	}

	/* In winter time, in summer time, and else in the hour that is skipped between them. */
	for (int summer = 1; summer >= -!exists; summer--) {
		struct tm shown = typed;
		time_t seconds;

		shown.tm_isdst = summer;
		seconds = mktime(&shown);
		if (summer >= 0 && (shown.tm_hour != typed.tm_hour || shown.tm_min != typed.tm_min))
			continue;
		moments_add(moments, (double)seconds * NSEC_PER_SEC + fraction_ns);
		exists = true;
	}
}

void calendar_find(struct moments *moments, const struct time_option *time, double from_ns,
		   double to_ns)
{
	struct tm day = { .tm_year = time->year - 1900,
			  .tm_mon = time->month - 1,
			  .tm_mday = time->day };

	if (time->year) {
		add_on_day(moments, time, day);
		return;
	}
	/* The second day on each side is for the zones. */
	for (long days = (long)(from_ns / DAY_NS) - 2; days <= (long)(to_ns / DAY_NS) + 2; days++)
		if (gmtime_r(&(time_t){ days * 86400 }, &day) && is_on(time, &day))
			add_on_day(moments, time, day);
}

bool calendar_same_day(double a_ns, double b_ns)
{
	struct tm a, b;

	return localtime_r(&(time_t){ (time_t)(a_ns / NSEC_PER_SEC) }, &a) &&
	       localtime_r(&(time_t){ (time_t)(b_ns / NSEC_PER_SEC) }, &b) &&
	       a.tm_year == b.tm_year && a.tm_yday == b.tm_yday;
}
