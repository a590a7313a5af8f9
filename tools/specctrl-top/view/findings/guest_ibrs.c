// SPDX-License-Identifier: GPL-2.0-only
/* The words for guest-ibrs. */
#include "view/findings/finding_words.h"

static struct finding_text guest_ibrs_text(const struct report *report, const struct finding *f)
{
	const struct guest_time *guest = &report->account.cpus[f->sibling].guest;

	return (struct finding_text){
		say("CPU %d's sibling %s %s. Going by those samples, CPU %d ran beside the guest's "
		    "IBRS for %s of the time.",
		    f->victim, guest->vcpu_gone ? "ran" : "runs", say_vcpu(&guest->vcpu), f->victim,
		    say_share(report, f->ns)),
		say_victims(report, f),
		say("%s, %s in guest mode", say_running(report, &f->siblings, f->sibling),
		    say_share(report, guest->ns)),
	};
}

const struct finding_words guest_ibrs_words = {
	guest_ibrs_text,
	"A virtual machine's security setting may hold back the work beside it",
	NULL,
	ABOUT_IBRS "Here a virtual machine turns it on.",
};
