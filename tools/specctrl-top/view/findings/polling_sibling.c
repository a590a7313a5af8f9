// SPDX-License-Identifier: GPL-2.0-only
/* The words for polling-sibling. */
#include "view/findings/finding_words.h"

static struct finding_text tell(const struct report *report, const struct finding *finding)
{
	const struct thread_group *thread = finding->contention.worst;
	const char *siblings = say("%s, spinning while idle", say_cpus(&finding->siblings));

	return contention_text(
		finding,
		say("%s ran beside an idle sibling that polled for %s of its running time",
		    say_subject(thread), say_of_running(thread, finding->ns)),
		finding->sibling < 0 ? NULL : siblings);
}

const struct finding_words polling_sibling_words = {
	tell,
	"The workload shared its core with a CPU that spins instead of sleeping",
	NULL,
	ABOUT_SMT "A CPU that spins with nothing to do still takes a part of the core.",
};
