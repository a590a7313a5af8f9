// SPDX-License-Identifier: GPL-2.0-only
/* The words for offline-ibrs. */
#include "view/findings/finding_words.h"

static struct finding_text offline_ibrs_text(const struct report *report, const struct finding *f)
{
	const char *sibling = say("%s, offline with IBRS on%s", say_cpus(&f->siblings),
				  cpuset_has(&report->idle->short_of_threads, f->victim) ?
					  " (sysfs does not say which core an offline CPU is on)" :
					  "");

	if (f->verdict != VERDICT_AFFECTED)
		return (struct finding_text){
			say("%s went offline with IBRS on.", say_cpus(&f->siblings)),
			say("%s, whenever busy", say_cpus(&f->cpus)),
			sibling,
		};
	return (struct finding_text){
		say("%s ran beside an offline sibling that held IBRS, for %s of the time.%s",
		    say_who(report, say("CPU %d", f->victim)), say_share(report, f->ns),
		    say_if_over(f)),
		say_victims(report, f),
		sibling,
	};
}

const struct finding_words offline_ibrs_words = {
	offline_ibrs_text,
	"Work was held back by a CPU that was switched off",
	"A CPU that is switched off would hold back the work beside it",
	ABOUT_IBRS "Here a CPU was switched off with it on, which protects nothing.",
};
