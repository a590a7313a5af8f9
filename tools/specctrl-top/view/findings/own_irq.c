// SPDX-License-Identifier: GPL-2.0-only
/* The words for own-irq. */
#include "view/findings/finding_words.h"

static struct finding_text tell(const struct report *report, const struct finding *finding)
{
	const struct thread_group *thread = finding->contention.worst;
	const char *text = say("Interrupts took %s of the running time of %s, on its own CPU",
			       say_of_running(thread, finding->ns),
			       thread->actor ? say_actor(thread->actor) : "the workload");

	return contention_text(finding, say_joined(text, ": ", say_culprits(report, finding)),
			       NULL);
}

const struct finding_words own_irq_words = {
	tell,
	"The workload lost its CPU to interrupts",
	NULL,
	"The kernel serves devices and the network on whichever CPU they interrupt, and the work "
	"that was running there waits.",
};
