// SPDX-License-Identifier: GPL-2.0-only
#include "run/recorded_diff.h"

#include <stdlib.h>

#include "account/account.h"
#include "advise/advise.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "run/feed.h"
#include "view/text/diff.h"
#include "view/html/html.h"

/* When they run out, neighbouring batches are joined, and each takes twice the intervals. */
struct batches {
	struct account list[MAX_BATCHES];
	long nr_intervals, length;
};

static void add_to_batch(struct batches *batches, struct account *interval)
{
	if (batches->nr_intervals == MAX_BATCHES * batches->length) {
		for (int i = 0; i < MAX_BATCHES; i++) {
			struct account batch = batches->list[i];

			batches->list[i] = (struct account){};
			account_add(&batches->list[i / 2], &batch);
		}
		batches->length *= 2;
	}
	account_add(&batches->list[batches->nr_intervals++ / batches->length], interval);
}

/* It is judged as check judges it, so that the two never disagree. This closes the feed. */
static struct compared_run read_run(struct recorded_feed *recorded, bool with_workload)
{
	struct whole_run *whole = whole_run_new(&recorded->scope, recorded->sample,
						recorded->sample_ns);
	struct batches batches = { .length = 1 };
	struct compared_run run = {};
	struct account interval;

	recorded->feed.whole = whole;
	/* It takes the gaps from the feed, but the intervals only as they are changed here. */
	while (recorded->feed.next(&recorded->feed, &interval)) {
		if (!with_workload) {
			workload_free(interval.workload);
			interval.workload = NULL;
		}
		whole_run_add(whole, &interval);
		add_to_batch(&batches, &interval);
	}
	run.whole = whole_run_report(whole, true);
	run.whole->history->was_cut_short = recording_was_cut(recorded->recording);
	recorded_feed_close(recorded);
	for_each_entry(batch, batches.list)
		if (batch->nr_epochs)
			run.batches[run.nr_batches++] = report_in_brief(batch, &recorded->scope);
	return run;
}

static void add_name(struct workload_selectors *selectors, const char *name)
{
	for (size_t i = 0; i < selectors->nr_comms; i++)
		if (text_is(selectors->comms[i], name))
			return;
	selectors->comms[selectors->nr_comms++] = name;
}

/*
 * Ids do not outlast a restart, so in the second recording the names that they had in the first
 * stand for them. Those names point into @before.
 */
static void select_namesakes(struct workload_selectors *named,
			     const struct workload_selectors *typed,
			     const struct workload_time *before)
{
	named->comms = must_calloc(typed->nr_comms + before->times.nr_actors,
				   sizeof(*named->comms));
	named->nr_comms = 0;
	for (size_t i = 0; i < typed->nr_comms; i++)
		add_name(named, typed->comms[i]);
	for_each_thread_row(row, &before->times) {
		const struct actor *actor = &before->times.actors[row->who];

		if (row->state == THREAD_RUNNING && actor->kind == ACTOR_THREAD)
			add_name(named, typed->nr_pids ? actor->process_comm : actor->thread.comm);
	}
	if (named->nr_comms) {
		named->nr_pids = 0;
		named->nr_tids = 0;
	}
}

/* A workload may have moved, so each recording keeps its own CPUs. */
static struct diff *compare_by_ids(const struct options *options)
{
	struct options renamed = *options;
	struct compared_run before, after;
	struct recorded_feed recorded;

	recorded_feed_open(&recorded, options->operands[0], options);
	before = read_run(&recorded, true);
	select_namesakes(&renamed.selectors, &options->selectors, before.whole->workload->time);
	recorded_feed_open(&recorded, options->operands[1], &renamed);
	recorded.scope.threshold = before.whole->threshold;
	after = read_run(&recorded, true);
	free(renamed.selectors.comms);
	return diff_new(&before, &after);
}

static struct diff *compare(const struct options *options)
{
	struct recorded_feed first, second;
	struct compared_run before, after;
	bool with_workload;

	recorded_feed_open(&first, options->operands[0], options);
	recorded_feed_open(&second, options->operands[1], options);
	second.scope.threshold = first.scope.threshold;
	with_workload = first.ahead->workload && second.ahead->workload;
	/* A workload's time cannot be compared with that of whole CPUs. */
	if (!with_workload && (first.ahead->workload || second.ahead->workload))
		warning("only %s has a workload, so whole CPUs are compared",
			options->operands[!first.ahead->workload]);
	/* Without a workload, the first recording says who the victims were. */
	if (!with_workload)
		second.scope = first.scope;

	before = read_run(&first, with_workload);
	after = read_run(&second, with_workload);
	return diff_new(&before, &after);
}

void recorded_diff_print(const struct options *options)
{
	bool by_ids = options->selectors.nr_pids || options->selectors.nr_tids;
	struct diff *diff = by_ids ? compare_by_ids(options) : compare(options);
	struct output output;

	output_open(&output, options, stdout);
	if (options->format == FORMAT_JSON)
		diff_print_json(diff, output.file);
	else if (options->format == FORMAT_HTML)
		html_print_diff(diff, output.file);
	else
		diff_print(diff, output.file);
	output_finish(&output);
	diff_free(diff);
}
