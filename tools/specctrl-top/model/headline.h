/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a report leads with: what happened, to whom, by whom, when, and the first fix. It is decided
 * once, in advise/headline.c, and every view only draws it.
 */
#ifndef MODEL_HEADLINE_H
#define MODEL_HEADLINE_H

#include "model/actor.h"
#include "model/course.h"

enum topic {
	TOPIC_IBRS,
	TOPIC_NEIGHBOURS, /* a workload's; or with none, the cores that were shared */
};

struct headline {
	enum topic topic;
	enum answer noisy;   /* the answer on neighbours, whether or not it leads */
	bool has_run_queues; /* there is no workload, and the kernel's counters show waiting */

	const struct finding *finding; /* NULL if the answer rests on none */
	struct course course;

	int cpu;		     /* the victim's, or -1 */
	struct thread victim;	     /* its name is empty if no one thread is known to be that */
	const struct actor *actor;   /* the same, where it is a workload's; or NULL */
	const struct actor *culprit; /* NULL unless a thread or an interrupt is to blame */

	const struct finding *to_fix;	 /* whose first fix comes first; or NULL */
	const struct finding **findings; /* all of them, in the order for people */
};

#endif
