// SPDX-License-Identifier: GPL-2.0-only
#include "account/account.h"
#include "advise/advise.h"
#include "run/feed.h"

bool feed_next(struct feed *feed, struct account *account)
{
	if (feed->left < 0)
		return false;
	if (feed->left && !--feed->left)
		feed->left = -1;
	if (!feed->next(feed, account))
		return false;
	if (feed->whole)
		whole_run_add(feed->whole, account);
	return true;
}

static bool print(struct account *account, const struct scope *scope, struct output *output)
{
	struct report *report = report_new(account, scope);
	bool more = output_report(output, report);

	report_free(report);
	return more;
}

void feed_print(struct feed *feed, const struct scope *scope, struct output *output)
{
	struct account account;

	while (feed_next(feed, &account) && print(&account, scope, output))
		;
}

struct report *feed_report(struct feed *feed, const struct scope *scope, const struct sample *first)
{
	struct whole_run *whole = whole_run_new(scope, first, 0);
	struct account account;

	while (feed_next(feed, &account))
		whole_run_take(whole, &account);
	return whole_run_report(whole, false);
}
