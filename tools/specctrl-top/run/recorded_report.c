// SPDX-License-Identifier: GPL-2.0-only
#include "run/recorded_report.h"

#include <stdlib.h>

#include "advise/headline.h"
#include "run/read_ahead.h"

/*
 * A machine that was off for a weekend is no less clear for the days that it ran. But damage may
 * hide anything, and so may gaps that fill most of a range which was asked about.
 */
static bool hide_too_much(const struct gaps *gaps, const struct time_range *range, double known_ns)
{
	bool was_chosen = isfinite(range->from_ns) || isfinite(range->to_ns);

	return gaps->has_damage || (was_chosen && gaps->ns > known_ns);
}

struct report *recorded_feed_report(struct recorded_feed *recorded, bool by_minute)
{
	struct whole_run *whole = whole_run_new(&recorded->scope, recorded->sample,
						recorded->sample_ns);
	struct history *history = whole_run_history(whole);
	double known_ns = read_ahead_into(whole, recorded);
	struct report *report;

	history->leaves_out_end = recorded->ahead || recorded->feed.left < 0 ||
				  recorded->sample_ns >= recorded->range.to_ns;
	history->was_cut_short = recording_was_cut(recorded->recording);
	history->start_moves = recording_header(recorded->recording)->flight;
	history->gaps_hide_too_much = hide_too_much(&history->gaps, &recorded->range, known_ns);
	report = whole_run_report(whole, by_minute);
	if (history->gaps_hide_too_much && report->workload && report->workload->noisy == NO) {
		report->workload->noisy = UNKNOWN;
		free(report->headline.findings);
		choose_headline(report);
	}
	return report;
}

struct report *recorded_report(const struct options *options)
{
	struct recorded_feed recorded;
	struct report *report;

	recorded_feed_open(&recorded, options->operands[0], options);
	report = recorded_feed_report(&recorded, true);
	recorded_feed_close(&recorded);
	return report;
}
