// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/change_text.h"

#define MAY_BE_CHANCE ", and changed by no more than its intervals vary: record for longer"
#define TOO_SHORT                                                                                \
	"was unharmed the second time, but had longer lulls than that in the first run: record " \
	"for longer"

struct change_words {
	const char *id, *text;
};

static const struct change_words of_exposure[NR_CHANGES] = {
	[CHANGE_MORE_EXPOSED] = { "more-exposed",
				  "ran both times, with more exposure the second time" },
	[CHANGE_STILL_EXPOSED] = { "still-exposed", "stayed exposed" },
	[CHANGE_WITHIN_VARIATION] = { "within-variation", "stayed exposed" MAY_BE_CHANCE },
	[CHANGE_TOO_SHORT] = { "too-short", TOO_SHORT },
	[CHANGE_NEWLY_EXPOSED] = { "newly-exposed",
				   "ran exposed the second time, with nothing like it to compare" },
	[CHANGE_LESS_EXPOSED] = { "less-exposed",
				  "ran both times, and kept only some of the exposure" },
	[CHANGE_NOT_MEASURED] = { "not-measured",
				  "went offline or unwatched for some of the time" },
	[CHANGE_BOUNDS] = { "bounds",
			    "had an exposure whose bounds straddle the threshold: record as root" },
	[CHANGE_NOT_RUNNING] = { "not-running",
				 "ran far less the second time: record again under the same load" },
	[CHANGE_SIBLING_BUSY] = { "sibling-busy",
				  "had a busy sibling the second time: record again with it idle" },
	[CHANGE_DRIFT_UNREAD] = { "drift-unread",
				  "had drifted, and the register was not read the second time: "
				  "record again with the module or --hardware" },
	[CHANGE_NOT_CLEAR] = { "not-clear",
			       "ran unexposed the second time, but without a clear verdict" },
	[CHANGE_FIXED] = { "fixed", "ran both times, exposed only the first time" },
	[CHANGE_UNEXPOSED] = { "unexposed", "stayed under the threshold" },
};

static const struct change_words of_contention[NR_CHANGES] = {
	[CHANGE_MORE_EXPOSED] = { "more-crowded",
				  "ran both times, and was held up more the second time" },
	[CHANGE_STILL_EXPOSED] = { "still-crowded", "was still held up" },
	[CHANGE_WITHIN_VARIATION] = { "within-variation", "was still held up" MAY_BE_CHANCE },
	[CHANGE_NEWLY_EXPOSED] = { "newly-crowded", "was held up only the second time" },
	[CHANGE_LESS_EXPOSED] = { "less-crowded",
				  "ran both times, and was held up less the second time" },
	[CHANGE_BOUNDS] = { "bounds", "may have shared a core, waited or stalled: record as root" },
	[CHANGE_NOT_RUNNING] = { "not-running",
				 "ran far less the second time: record again under the same load" },
	[CHANGE_TOO_SHORT] = { "too-short", TOO_SHORT },
	[CHANGE_NOT_CLEAR] = { "not-clear", "showed no neighbour the second time, but one may have "
					    "been out of sight" },
	[CHANGE_FIXED] = { "fixed", "ran both times, and was held up only the first time" },
	[CHANGE_UNEXPOSED] = { "quiet", "had a core alone" },
};

const char *outcome_name(enum outcome outcome, enum harm harm)
{
	static const char *const names[NR_HARMS][OUTCOME_WORSE + 1] = {
		{ "unexposed", "fixed", "inconclusive", "improved", "exposed", "worse" },
		{ "quiet", "fixed", "inconclusive", "improved", "noisy", "worse" },
	};

	return names[harm][outcome];
}

const char *change_id(enum change change, enum harm harm)
{
	return (harm == HARM_EXPOSURE ? of_exposure : of_contention)[change].id;
}

const char *change_text(enum change change, enum harm harm)
{
	return (harm == HARM_EXPOSURE ? of_exposure : of_contention)[change].text;
}
