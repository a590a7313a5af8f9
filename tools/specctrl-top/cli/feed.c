// SPDX-License-Identifier: GPL-2.0-only
#include "cli/feed.h"

bool feed_next(struct feed *feed, struct interval *interval)
{
	if (feed->left < 0)
		return false;
	if (feed->left && !--feed->left)
		feed->left = -1;
	return feed->next(feed, interval);
}

void feed_sum(struct feed *feed, struct interval *whole)
{
	struct interval latest;

	*whole = (struct interval){};
	while (feed_next(feed, &latest)) {
		if (whole->cpus)
			interval_extend_back(&latest, whole);
		interval_free(whole);
		*whole = latest;
	}
}

static bool print(struct interval *interval, const struct scope *scope, struct output *output)
{
	struct report *report = report_new(interval, scope);
	bool more = output_report(output, report);

	report_free(report);
	return more;
}

void feed_print(struct feed *feed, const struct scope *scope, bool as_one, struct output *output)
{
	struct interval interval;

	if (as_one) {
		feed_sum(feed, &interval);
		print(&interval, scope, output);
		return;
	}
	while (feed_next(feed, &interval) && print(&interval, scope, output))
		;
}
