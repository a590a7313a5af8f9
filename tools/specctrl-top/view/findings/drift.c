// SPDX-License-Identifier: GPL-2.0-only
/* The words for msr-drift. */
#include <inttypes.h>

#include "model/spec_ctrl.h"
#include "view/findings/finding_words.h"

static const char *say_bits(uint64_t bits, const char *how)
{
	char names[96];

	spec_ctrl_names(names, sizeof(names), bits);
	return bits ? say("%s %s", names, how) : NULL;
}

static struct finding_text drift_text(const struct report *report, const struct finding *f)
{
	const struct reading *reading = &f->reading;
	uint64_t set = reading->drifted & reading->value, lost = reading->drifted & ~reading->value;
	const char *what = say_joined(say_bits(set, "set"), " and ", say_bits(lost, "clear"));
	const char *siblings = say_cpus(&f->siblings);
	const char *victim = f->victim < 0 ? NULL : say_victims(report, f);

	if (f->over)
		return (struct finding_text){
			say("%s: the register had %s against the kernel's will, %s. The last "
			    "reading does not show that, but whatever caused it is still there.",
			    siblings, what,
			    set ? "which slowed the core" : "so a mitigation was lost"),
			victim,
			say("%s, which read %#" PRIx64, siblings, reading->value),
		};
	return (struct finding_text){
		say("%s: the register has %s against the kernel's will, %s.", siblings, what,
		    set ? "which slows the core" : "so a mitigation is lost"),
		victim,
		say("%s, reading %#" PRIx64 " as of %.1f s ago", siblings, reading->value,
		    (double)reading->age_ns / NSEC_PER_SEC),
	};
}

const struct finding_words drift_words = {
	drift_text,
	"A security setting of the processor was not what the kernel had chosen",
	NULL,
	"The processor holds a value that the operating system did not ask for. That is a "
	"fault, which can cost speed or remove a protection.",
};
