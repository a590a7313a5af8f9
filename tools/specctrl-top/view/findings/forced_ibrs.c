// SPDX-License-Identifier: GPL-2.0-only
/* The words for forced-ibrs. */
#include "view/findings/finding_words.h"

static struct finding_text forced_ibrs_text(const struct report *report, const struct finding *f)
{
	return (struct finding_text){
		say("The kernel switches IBRS on at each entry, which %s does not need. Whether "
		    "that slows a sibling here is not known.",
		    report->machine->amd ? "an AMD processor" : "a processor with eIBRS"),
	};
}

const struct finding_words forced_ibrs_words = {
	forced_ibrs_text,
	"A security feature is forced on that this processor does not need",
	NULL,
	"A boot setting overrides the protection that the kernel would choose.",
};
