// SPDX-License-Identifier: GPL-2.0-only
#include "run/recorded_diff.h"

#include "advise/advise.h"
#include "run/feed.h"
#include "view/diff.h"

static struct scope read_whole(const char *path, const struct options *options,
			       struct account *whole)
{
	struct recorded_feed recorded;

	recorded_feed_open(&recorded, path, options);
	feed_sum(&recorded.feed, whole);
	recorded_feed_close(&recorded);
	return recorded.scope;
}

void recorded_diff_print(const struct options *options)
{
	struct account before, after;
	struct output output;
	struct scope scope;
	struct diff *diff;

	/* The first one says who the victims were. */
	scope = read_whole(options->operands[0], options, &before);
	read_whole(options->operands[1], options, &after);
	diff = diff_new(&before, &after, &scope);

	output_open(&output, options, stdout);
	if (options->format == FORMAT_JSON)
		diff_print_json(diff, output.file);
	else
		diff_print(diff, output.file);
	output_flush(output.file, options->output);
	diff_free(diff);
}
