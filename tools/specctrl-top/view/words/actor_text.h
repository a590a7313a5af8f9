/* SPDX-License-Identifier: GPL-2.0-only */
/* Phrases for a workload's threads, and for whatever ran beside them. */
#ifndef VIEW_WORDS_ACTOR_TEXT_H
#define VIEW_WORDS_ACTOR_TEXT_H

#include "view/words/say.h"

/* "gzip (pid 901)", "interrupt eth0-rx-3" or "idle in C1 with IBRS" */
const char *say_actor(const struct actor *actor);

/* The same, but for a thread of the workload itself: "the workload's own worker-3 (thread 816)". */
const char *say_neighbour(const struct report *report, const struct actor *actor);

/* "worker-2 (pid 812)" or "The workload", to begin a sentence. */
const char *say_subject(const struct thread_report *thread);

/* "74%" or "12-40%", of the time that @thread ran. */
const char *say_of_running(const struct thread_report *thread, struct span ns);

#define ANY_KIND      (BIT(NR_ACTOR_KINDS) - 1)
#define THREAD_KINDS  (BIT(ACTOR_THREAD) | BIT(ACTOR_GUEST) | BIT(ACTOR_OTHER))
#define SHARING_KINDS (THREAD_KINDS | BIT(ACTOR_IRQ) | BIT(ACTOR_POLL) | BIT(ACTOR_IDLE_THREAD))

/* "gzip (pid 901) 74%, interrupt eth0-rx-3 17%": the largest of a mask of kinds, or NULL. */
const char *say_beside(const struct report *report, const struct thread_report *thread,
		       unsigned int kinds);

#endif
