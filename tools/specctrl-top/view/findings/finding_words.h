/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of each kind of finding's words have in common. */
#ifndef VIEW_FINDINGS_FINDING_WORDS_H
#define VIEW_FINDINGS_FINDING_WORDS_H

#include "view/findings/finding_text.h"
#include "view/words/actor_text.h"

#define DECLARE_WORDS(constant, stem, ...) extern const struct finding_words stem##_words;

FOR_EACH_FINDING(DECLARE_WORDS)

#define ABOUT_SMT "Each core of this processor runs two CPUs, which share its parts. "
#define ABOUT_IBRS \
	ABOUT_SMT "While either has a security feature called IBRS on, both are held back. "

static inline const char *say_if_over(const struct finding *finding)
{
	if (finding->over && finding->course.state == COURSE_RECURS)
		return " That comes and goes.";
	return finding->over ? " That has since stopped." : "";
}

/* "worker-2 (pid 812, thread 815) and 3 more, on CPUs 2-5" */
const char *say_crowded(const struct finding *finding);

/* A finding about neighbours, of which @what tells. @sibling may be NULL. */
struct finding_text contention_text(const struct finding *finding, const char *what,
				    const char *sibling);

/* "gzip (pid 901) 74%, cc1 (pid 902) 9%": those of the finding's kind, for its worst thread. */
const char *say_culprits(const struct report *report, const struct finding *finding);

/* "worker-2 (pid 812) ran beside @what for 91% of its running time: gzip (pid 901) 74%" */
const char *say_ran_beside(const struct report *report, const struct finding *finding,
			   const char *what);

/* The siblings' CPUs, and what is known of who ran there; or NULL. */
const char *say_siblings(const struct report *report, const struct finding *finding);

/* "for 50% of the time, up to 4.0 ms at once" */
const char *say_wait_time(const struct report *report, const struct finding *finding);

#endif
