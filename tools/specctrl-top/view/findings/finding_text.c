// SPDX-License-Identifier: GPL-2.0-only
#include "view/findings/finding_words.h"

#define WORDS(constant, stem, ...) &stem##_words,

const struct finding_words *finding_words(enum finding_id id)
{
	static const struct finding_words *const words[NR_FINDINGS] = { FOR_EACH_FINDING(WORDS) };

	return words[id];
}

struct finding_text finding_text(const struct report *report, const struct finding *finding)
{
	return finding_words(finding->id)->tell(report, finding);
}
