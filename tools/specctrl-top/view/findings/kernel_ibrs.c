// SPDX-License-Identifier: GPL-2.0-only
/* The words for kernel-ibrs. */
#include "view/findings/finding_words.h"

static struct finding_text kernel_ibrs_text(const struct report *report, const struct finding *f)
{
	return (struct finding_text){
		say("CPU %d ran beside a sibling that was in the kernel, with IBRS on, for %s of "
		    "the time.",
		    f->victim, say_share(report, f->ns)),
		say_victims(report, f),
		say("%s, %s in the kernel", say_running(report, &f->siblings, f->sibling),
		    say_share(report, report->account.cpus[f->sibling].kernel)),
	};
}

const struct finding_words kernel_ibrs_words = {
	kernel_ibrs_text,
	"The kernel's own work on one CPU may hold back the work beside it",
	NULL,
	ABOUT_IBRS "The kernel turns it on whenever it works, and here it works a lot.",
};
