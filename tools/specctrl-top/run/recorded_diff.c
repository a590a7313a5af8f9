// SPDX-License-Identifier: GPL-2.0-only
#include "run/recorded_diff.h"

#include <stdlib.h>

#include "advise/advise.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "run/feed.h"
#include "view/text/diff.h"
#include "view/html/html.h"

static struct scope read_whole(const char *path, const struct options *options,
			       struct account *whole)
{
	struct recorded_feed recorded;

	recorded_feed_open(&recorded, path, options);
	feed_sum(&recorded.feed, whole);
	recorded_feed_close(&recorded);
	return recorded.scope;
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
static struct scope read_namesakes(const char *path, const struct options *options,
				   const struct workload_time *before, struct account *whole)
{
	const struct workload_selectors *typed = &options->selectors;
	struct options renamed = *options;
	struct workload_selectors *named = &renamed.selectors;
	struct scope scope;

	if (!before || (!typed->nr_pids && !typed->nr_tids))
		return read_whole(path, options, whole);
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
	scope = read_whole(path, &renamed, whole);
	free(named->comms);
	return scope;
}

/* A workload's time cannot be compared with that of whole CPUs. */
static void drop_workload(struct account *account, const char *path)
{
	if (!account->workload)
		return;
	warning("only %s has a workload, so whole CPUs are compared", path);
	workload_free(account->workload);
	account->workload = NULL;
}

void recorded_diff_print(const struct options *options)
{
	struct account before, after;
	struct output output;
	struct scope scope, after_scope;
	struct diff *diff;

	scope = read_whole(options->operands[0], options, &before);
	after_scope = read_namesakes(options->operands[1], options, before.workload, &after);
	after_scope.threshold = scope.threshold;
	/* A workload may have moved. Without one, the first recording says who the victims were. */
	if (!before.workload || !after.workload) {
		drop_workload(&before, options->operands[0]);
		drop_workload(&after, options->operands[1]);
		after_scope = scope;
	}
	diff = diff_new(&before, &scope, &after, &after_scope);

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
