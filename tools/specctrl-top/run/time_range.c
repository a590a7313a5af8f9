// SPDX-License-Identifier: GPL-2.0-only
#include "run/time_range.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "model/history.h"
#include "run/calendar.h"
#include "view/words/say_time.h"

#define CHOICES_TOLD 7

/* One way to read the two times. */
struct choice {
	double from_ns, to_ns;		 /* as offsets */
	double from_wall_ns, to_wall_ns; /* or infinite, for an end that no clock gave */
};

struct search {
	const struct steady_clock *clocks;
	size_t nr_clocks;
	double length_ns;
	struct choice *choices;
	size_t nr_choices;
};

static bool is_by_clock(const struct time_option *time)
{
	return time->kind == TIME_SINCE_1970 || time->kind == TIME_ON_CALENDAR;
}

/* Whether it comes round again. */
static bool recurs(const struct time_option *time)
{
	return time->kind == TIME_ON_CALENDAR && !time->year;
}

static bool comes_daily(const struct time_option *time)
{
	return recurs(time) && !time->month && !time->weekday;
}

bool time_range_needs_rewind(const struct options *options)
{
	return options->from.kind > TIME_SINCE_START || options->to.kind > TIME_SINCE_START;
}

static double end_wall_ns(const struct steady_clock *clock)
{
	return (double)clock->from_wall_ns + clock->to_ns - clock->from_ns;
}

/* 03:10 is not the day before's in a recording that began at 03:10:20. */
static bool is_covered(const struct search *search, double wall_ns)
{
	for (size_t i = 0; i < search->nr_clocks; i++)
		if (wall_ns > (double)search->clocks[i].from_wall_ns - MINUTE_NS &&
		    wall_ns < end_wall_ns(&search->clocks[i]) + MINUTE_NS)
			return true;
	return false;
}

/* Keeps those in the recording. If there are none, one a little before or after it will do. */
static void keep_covered(const struct search *search, struct moments *moments, double open_end)
{
	double edge_ns = open_end < 0 ? (double)search->clocks[0].from_wall_ns :
					end_wall_ns(&search->clocks[search->nr_clocks - 1]);
	double near_ns = NAN;
	size_t kept = 0;

	for (size_t i = 0; i < moments->count; i++) {
		double ns = moments->ns[i];

		if (is_covered(search, ns))
			moments->ns[kept++] = ns;
		else if (fabs(ns - edge_ns) < DAY_NS / 2)
			near_ns = ns;
	}
	if (!kept && !isnan(near_ns))
		moments->ns[kept++] = near_ns;
	moments->count = kept;
}

static struct moments moments_of(const struct search *search, const struct time_option *time,
				 double open_end)
{
	struct moments moments = {};

	if (time->kind != TIME_ON_CALENDAR)
		moments_add(&moments, time->kind == TIME_SINCE_1970 ? time->ns : open_end);
	for (size_t i = 0; time->kind == TIME_ON_CALENDAR && i < search->nr_clocks; i++)
		calendar_find(&moments, time, (double)search->clocks[i].from_wall_ns,
			      end_wall_ns(&search->clocks[i]));
	return moments;
}

static double offset_of(const struct search *search, const struct time_option *time,
			double open_end)
{
	if (time->kind == TIME_SINCE_START)
		return time->ns;
	return time->kind == TIME_BEFORE_END ? search->length_ns - time->ns : open_end;
}

static void add_choice(struct search *search, struct choice choice)
{
	for (size_t i = 0; i < search->nr_choices; i++)
		if (search->choices[i].from_ns == choice.from_ns &&
		    search->choices[i].to_ns == choice.to_ns)
			return;
	if (choice.from_ns >= choice.to_ns)
		return;
	search->choices = must_grow(search->choices, search->nr_choices, sizeof(choice));
	search->choices[search->nr_choices++] = choice;
}

/* Adds each unbroken piece of @limits in which the clock showed a time between its two. */
static void add_pieces(struct search *search, struct choice limits)
{
	struct choice piece = limits;

	piece.to_ns = -INFINITY;
	for (size_t i = 0; i < search->nr_clocks; i++) {
		const struct steady_clock *clock = &search->clocks[i];
		double zero_ns = (double)clock->from_wall_ns - clock->from_ns;
		double from_ns = fmax(fmax(limits.from_wall_ns - zero_ns, limits.from_ns),
				      clock->from_ns);
		double to_ns = fmin(fmin(limits.to_wall_ns - zero_ns, limits.to_ns), clock->to_ns);

		if (from_ns >= to_ns)
			continue;
		if (from_ns > piece.to_ns) {
			add_choice(search, piece);
			piece.from_ns = from_ns;
		}
		piece.to_ns = to_ns;
	}
	add_choice(search, piece);
}

/*
 * A time of day for --to is the next such. From 23:00 to 01:00 is a night, but from 03:30 to 02:30
 * is more likely a mistake, unless the recording leaves no other way to read it.
 */
static bool go_together(const struct search *search, const struct time_option *to, double from_ns,
			double to_ns)
{
	double ns = to_ns - from_ns;

	if (!recurs(to) || isinf(from_ns))
		return ns > 0;
	if (ns <= 0 || ns >= (to->month ? 365 : to->weekday ? 7 : 1) * DAY_NS)
		return false;
	return !comes_daily(to) || ns <= DAY_NS / 2 || calendar_same_day(from_ns, to_ns) ||
	       (search->length_ns < DAY_NS && is_covered(search, from_ns) &&
		is_covered(search, to_ns));
}

static void list_choices(struct search *search, const struct time_option *from,
			 const struct time_option *to)
{
	struct moments froms = moments_of(search, from, -INFINITY);
	struct moments tos = moments_of(search, to, INFINITY);

	if (recurs(from) && !recurs(to))
		keep_covered(search, &froms, -INFINITY);
	if (recurs(to) && !is_by_clock(from))
		keep_covered(search, &tos, INFINITY);
	for (size_t i = 0; i < froms.count; i++)
		for (size_t j = 0; j < tos.count; j++)
			if (go_together(search, to, froms.ns[i], tos.ns[j]))
				add_pieces(search,
					   (struct choice){ offset_of(search, from, -INFINITY),
							    offset_of(search, to, INFINITY),
							    froms.ns[i], tos.ns[j] });
	free(froms.ns);
	free(tos.ns);
}

static const char *say_edge(const char *option, const struct time_option *time, double wall_ns)
{
	uint64_t ms = (uint64_t)llround(fmax(isinf(wall_ns) ? 0 : wall_ns, 0) / NSEC_PER_MSEC);

	if (!time->kind)
		return NULL;
	if (!is_by_clock(time))
		return say("%s %s", option, say_quoted(time->typed));
	return say("%s '%s%s %s'", option, say_time("%F %T", ms * NSEC_PER_MSEC),
		   ms % 1000 ? say(".%03d", (int)(ms % 1000)) : "",
		   say_time("%z", ms * NSEC_PER_MSEC));
}

/* After the clock was set back even a date comes twice, and only offsets tell the two apart. */
static const char *say_choice(const struct search *search, const struct choice *choice,
			      const struct time_option *from, const struct time_option *to)
{
	for (const struct choice *other = search->choices;
	     other < search->choices + search->nr_choices; other++)
		if (other != choice && other->from_wall_ns == choice->from_wall_ns &&
		    other->to_wall_ns == choice->to_wall_ns)
			return say("--from %s --to %s", say_duration(choice->from_ns),
				   say_duration(choice->to_ns));
	return say_joined(say_edge("--from", from, choice->from_wall_ns), " ",
			  say_edge("--to", to, choice->to_wall_ns));
}

static const char *say_choices(const struct search *search, const struct time_option *from,
			       const struct time_option *to)
{
	size_t first = search->nr_choices - MIN(search->nr_choices, CHOICES_TOLD);
	const char *text = NULL;

	for (size_t i = first; i < search->nr_choices; i++)
		text = say_joined(text, ", or ", say_choice(search, &search->choices[i], from, to));
	return first ? say("%s, or one of %zu before those", text, first) : text;
}

void time_range_reject_empty(const char *path, uint64_t start_wall_ns, double length_ns)
{
	fail(EX_USAGE,
	     "%s has no interval between --from and --to: it begins at %s, and lasts for %s", path,
	     say_date(start_wall_ns), say_duration(length_ns));
}

static __noreturn void reject_none(struct search *search, const struct options *options)
{
	const struct time_option *from = &options->from, *to = &options->to;

	if (from->kind && to->kind)
		list_choices(search, to, from);
	if (search->nr_choices)
		fail(EX_USAGE, "--from must come before --to%s; the other way round they are %s",
		     comes_daily(to) ? ", and over 12 hours across midnight need dates" : "",
		     say_choices(search, to, from));
	time_range_reject_empty(options->operands[0], search->clocks[0].from_wall_ns,
				search->length_ns);
}

/* We print offsets to a tenth of a second, and the time of day to the second or the millisecond. */
static double slack_of(const struct time_option *time)
{
	if (!is_by_clock(time))
		return 0.1 * NSEC_PER_SEC;
	return time->has_fraction ? NSEC_PER_MSEC : NSEC_PER_SEC;
}

struct time_range time_range_choose(struct recording *recording, const struct options *options)
{
	const struct time_option *from = &options->from, *to = &options->to;
	struct time_range range = { from->kind ? from->ns : -INFINITY, to->kind ? to->ns : INFINITY,
				    slack_of(from), slack_of(to) };
	struct search search = {};

	if (!time_range_needs_rewind(options)) {
		if (range.from_ns >= range.to_ns)
			fail(EX_USAGE, "--from must come before --to");
		return range;
	}
	search.clocks = recording_clocks(recording, &search.nr_clocks);
	if (!search.nr_clocks)
		return range;
	search.length_ns = search.clocks[search.nr_clocks - 1].to_ns;

	list_choices(&search, from, to);
	if (!search.nr_choices)
		reject_none(&search, options);
	if (search.nr_choices > 1)
		fail(EX_USAGE, "that time comes %zu times in %s; choose %s", search.nr_choices,
		     options->operands[0], say_choices(&search, from, to));
	range.from_ns = search.choices->from_ns;
	range.to_ns = search.choices->to_ns;
	free(search.choices);
	return range;
}
