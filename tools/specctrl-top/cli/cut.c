// SPDX-License-Identifier: GPL-2.0-only
/* cut copies a range of a recording, or of all a flight recording's parts, to one small file. */
#include "cli/commands.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "run/feed.h"

/* After a gap, the sample that begins an interval is not the one that ended the last. */
static bool copy_samples(struct recorded_feed *recorded, struct recorder *recorder)
{
	double copied_ns = -1;

	while (recorded_feed_peek(recorded)) {
		if (recorded->sample_ns != copied_ns && !recorder_add(recorder, recorded->sample))
			return false;
		if (!recorder_add(recorder, recorded->ahead))
			return false;
		copied_ns = recorded->ahead_ns;
		recorded_feed_skip(recorded);
	}
	return true;
}

int cut_run(const struct options *options)
{
	struct recording_header header;
	struct recorded_feed recorded;
	struct recorder *recorder;
	bool copied;

	if (!options->output)
		fail(EX_USAGE, "cut needs -o FILE");
	signal(SIGXFSZ, SIG_IGN);
	recorded_feed_open(&recorded, options->operands[0], options);
	header = *recording_header(recorded.recording);
	text_set(header.version, VERSION);
	header.compact |= options->compact;
	header.flight = false;
	header.continues = false;

	recorder = recorder_open(options->output, options->force, &header);
	copied = copy_samples(&recorded, recorder);
	recorded_feed_close(&recorded);
	if (copied)
		recorder_publish(recorder);
	return recorder_close(recorder) ? 0 : EX_OSERR;
}
