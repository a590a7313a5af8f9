// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/gap_text.h"

#include "view/words/say_time.h"

static const struct {
	const char *id, *text;
} causes[NR_GAP_CAUSES] = {
	[GAP_LOST] = { "lost", "samples are missing, as after a full disk" },
	[GAP_STOPPED] = { "stopped", "the recorder was not running" },
	[GAP_DAMAGED] = { "damaged", "the file is damaged" },
};

const char *gap_cause_id(enum gap_cause cause)
{
	return causes[cause].id;
}

const char *gap_cause_text(enum gap_cause cause)
{
	return causes[cause].text;
}

const char *gap_text(const struct gap *gap)
{
	return say("%s to %s (%s): %s", say_date(gap->from.wall_ns), say_date(gap->to.wall_ns),
		   say_duration(gap_ns(gap)), gap_cause_text(gap->cause));
}
