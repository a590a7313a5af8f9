// SPDX-License-Identifier: GPL-2.0-only
#include "run/recorded_report.h"

#include <time.h>

#include "lib/fail.h"
#include "run/feed.h"
#include "view/words/say_time.h"

/* Returns when the local clock shows @clock, on the day that is @days after that of @wall_ns. */
static double on_day(double wall_ns, int days, const struct time_option *clock)
{
	time_t seconds = (time_t)(wall_ns / NSEC_PER_SEC);
	int of_day = (int)(clock->ns / NSEC_PER_SEC);
	struct tm day;

	localtime_r(&seconds, &day);
	day.tm_mday += days;
	day.tm_hour = of_day / 3600;
	day.tm_min = of_day / 60 % 60;
	day.tm_sec = of_day % 60;
	day.tm_isdst = -1;
	return (double)mktime(&day) * NSEC_PER_SEC;
}

/* Makes a time of day the first such after @wall_ns, or with a @direction of -1 the last before. */
static void settle_day(struct time_option *time, double wall_ns, int direction)
{
	double ns = on_day(wall_ns, 0, time);

	if (time->kind != TIME_OF_DAY)
		return;
	time->ns = direction * (ns - wall_ns) > 0 ? ns : on_day(wall_ns, direction, time);
	time->kind = TIME_SINCE_1970;
}

static void settle_days(struct time_option *from, struct time_option *to, double start_ns)
{
	if (from->kind == TIME_OF_DAY && to->kind == TIME_OF_DAY) {
		settle_day(to, start_ns, 1);
		settle_day(from, to->ns, -1);
	}
	/* 03:10 is not tomorrow's in a recording that began at 03:10:20. */
	settle_day(from, start_ns - MINUTE_NS, 1);
	settle_day(to, from->kind == TIME_SINCE_1970 ? from->ns : start_ns + from->ns, 1);
}

static bool is_before(struct moment moment, const struct time_option *time)
{
	return (time->kind == TIME_SINCE_1970 ? (double)moment.wall_ns : moment.ns) < time->ns;
}

/* An interval is in the stretch if its middle is, so that a rounded time chooses what it meant. */
static bool next_middle(struct recorded_feed *recorded, uint64_t start_ns, struct moment *middle)
{
	const struct sample *start = recorded->sample, *end = recorded_feed_peek(recorded);

	if (end)
		*middle = (struct moment){ rise(start_ns, start->time_ns / 2 + end->time_ns / 2),
					   start->wall_ns / 2 + end->wall_ns / 2 };
	return end;
}

static __noreturn void reject_stretch(struct recorded_feed *recorded, const char *path,
				      uint64_t start_ns, uint64_t start_wall_ns)
{
	while (recorded_feed_peek(recorded))
		recorded_feed_skip(recorded);
	fail(EX_USAGE,
	     "%s has no interval between --from and --to: it begins at %s, and lasts for %s", path,
	     say_date(start_wall_ns), say_duration(rise(start_ns, recorded->sample->time_ns)));
}

struct report *recorded_report(const struct options *options)
{
	struct time_option from = options->from, to = options->to;
	const char *path = options->operands[0];
	uint64_t start_ns, start_wall_ns;
	struct recorded_feed recorded;
	struct feed *feed = &recorded.feed;
	struct account interval;
	struct moment middle;

	recorded_feed_open(&recorded, path, options);
	start_ns = recorded.sample->time_ns;
	start_wall_ns = recorded.sample->wall_ns;
	settle_days(&from, &to, (double)start_wall_ns);

	while (from.kind && next_middle(&recorded, start_ns, &middle) && is_before(middle, &from))
		recorded_feed_skip(&recorded);
	while (next_middle(&recorded, start_ns, &middle) && (!to.kind || is_before(middle, &to))) {
		if (!feed->whole)
			feed->whole = whole_run_new(&recorded.scope, recorded.sample,
						    rise(start_ns, recorded.sample->time_ns));
		if (!feed_next(feed, &interval))
			break;
		account_free(&interval);
	}
	if (!feed->whole)
		reject_stretch(&recorded, path, start_ns, start_wall_ns);
	recorded_feed_close(&recorded);
	return whole_run_report(feed->whole, true);
}
