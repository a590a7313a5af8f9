// SPDX-License-Identifier: GPL-2.0-only
/* The words for idle-ibrs. */
#include "view/findings/finding_words.h"

static const char *say_where(const struct report *report, const struct finding *finding)
{
	const char *states = say_states(finding->states_of, finding->states);

	if (states_are_missing(report->machine) || !finding->states)
		return "";
	return say(finding->states == BIT(STATE_DEFAULT) ? " in the kernel's %s loop" : " in %s",
		   states);
}

static struct finding_text idle_ibrs_text(const struct report *report, const struct finding *f)
{
	const char *victims = say_cpus(&f->cpus), *siblings = say_cpus(&f->siblings);

	if (f->verdict != VERDICT_AFFECTED)
		return (struct finding_text){
			say("%s can reach no idle state that clears IBRS.", siblings),
			say("%s, whenever busy beside an idle sibling", victims),
			say("%s, able to idle only%s with IBRS on", siblings, say_where(report, f)),
		};
	return (struct finding_text){
		say("%s ran beside an idle sibling that held IBRS, %sfor %s of the time.%s",
		    say_who(report, victims),
		    cpuset_count(&f->cpus) == 1 ? "" : say("CPU %d ", f->victim),
		    say_share(report, f->ns), say_if_over(f)),
		say_victims(report, f),
		say("%s, idle%s with IBRS on", siblings, say_where(report, f)),
	};
}

const struct finding_words idle_ibrs_words = {
	idle_ibrs_text,
	"Work was held back by an idle CPU beside it",
	"An idle CPU would hold back the work beside it",
	ABOUT_IBRS "Here a CPU keeps it on with nothing to do, which protects nothing.",
};
