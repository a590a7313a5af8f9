// SPDX-License-Identifier: GPL-2.0-only
#include "run/recorded_report.h"

#include "account/account.h"

struct report *recorded_feed_report(struct recorded_feed *recorded, bool by_minute)
{
	struct feed *feed = &recorded->feed;
	struct account interval;
	struct report *report;

	feed->whole = whole_run_new(&recorded->scope, recorded->sample, recorded->sample_ns);
	while (feed_next(feed, &interval))
		account_free(&interval);
	report = whole_run_report(feed->whole, by_minute);
	report->history->leaves_out_end = recorded->ahead || feed->left < 0 ||
					  recorded->sample_ns >= recorded->stretch.to_ns;
	report->history->was_cut_short = recording_was_cut(recorded->recording);
	report->history->nr_gaps = recorded->nr_gaps;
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
