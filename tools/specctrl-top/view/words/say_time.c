// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/say_time.h"

#include <time.h>

#include "lib/text.h"

/* In a run that is longer than this, summer time may have come and gone. */
#define SHORTEST_SEASON_NS (NSEC_PER_SEC * 30 * 24 * 3600)

const char *say_duration(double ns)
{
	long tenths = lround(ns / (NSEC_PER_SEC / 10.0));
	long hours = tenths / 36000, minutes = tenths / 600 % 60;

	if (!tenths && ns)
		return say("%.0fms", ceil(ns / NSEC_PER_MSEC));
	return say("%s%s%s", hours ? say("%ldh", hours) : "", minutes ? say("%ldm", minutes) : "",
		   tenths % 600 || !tenths ? say("%gs", (double)(tenths % 600) / 10) : "");
}

const char *say_time(const char *format, uint64_t wall_ns)
{
	time_t seconds = (time_t)(wall_ns / NSEC_PER_SEC);
	char text[64];
	struct tm tm;

	if (!wall_ns || !localtime_r(&seconds, &tm) || !strftime(text, sizeof(text), format, &tm))
		return "?";
	return say("%s", text);
}

const char *say_clock(uint64_t wall_ns)
{
	return say_time("%T", wall_ns);
}

const char *say_date(uint64_t wall_ns)
{
	return say_time("%F %T %z", wall_ns);
}

bool day_changes(uint64_t from_ns, uint64_t to_ns)
{
	return !text_is(say_time("%F", from_ns), say_time("%F", to_ns));
}

bool zone_changes(uint64_t from_ns, uint64_t to_ns)
{
	return to_ns > from_ns + SHORTEST_SEASON_NS ||
	       !text_is(say_time("%z", from_ns), say_time("%z", to_ns));
}

const char *say_time_within(uint64_t wall_ns, uint64_t from_ns, uint64_t to_ns)
{
	if (zone_changes(from_ns, to_ns))
		return say_date(wall_ns);
	/* A clock that was stepped may have left the day and come back. */
	if (day_changes(from_ns, to_ns) || day_changes(from_ns, wall_ns))
		return say_time("%F %T", wall_ns);
	return say_clock(wall_ns);
}
