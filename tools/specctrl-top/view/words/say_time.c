// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/say_time.h"

#include <time.h>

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
