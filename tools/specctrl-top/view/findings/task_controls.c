// SPDX-License-Identifier: GPL-2.0-only
/* The words for task-ssbd and task-stibp. */
#include "view/findings/finding_words.h"

static struct finding_text control_text(const struct report *report, const struct finding *f)
{
	const struct thread_group *thread = f->contention.worst;
	const char *comm = thread ? thread->actor->thread.comm :
				    report_victim(report, f->victim)->comm;

	return (struct finding_text){
		say(f->id == FINDING_TASK_SSBD ?
			    "SSBD is on for %s, and makes loads wait for earlier stores." :
			    "STIBP is on for %s, and limits indirect branch prediction.",
		    comm),
		thread ? say_crowded(f) : say_victims(report, f),
	};
}

const struct finding_words task_ssbd_words = { control_text };
const struct finding_words task_stibp_words = { control_text };
