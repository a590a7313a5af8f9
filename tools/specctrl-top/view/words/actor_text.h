/* SPDX-License-Identifier: GPL-2.0-only */
/* Phrases for a workload's threads, for whatever ran beside or ahead of them, and for stalls. */
#ifndef VIEW_WORDS_ACTOR_TEXT_H
#define VIEW_WORDS_ACTOR_TEXT_H

#include "view/words/say.h"

/* "gzip (pid 901)", "interrupt eth0-rx-3" or "idle in C1 with IBRS" */
const char *say_actor(const struct actor *actor);

/* The same for a cell: "gzip", "irq eth0-rx-3" or "IBRS in C1". */
const char *say_actor_briefly(const struct actor *actor);

/*
 * The same for a culprit: "logship (pid 901, SCHED_FIFO 60)", or for a thread of the workload
 * itself "the workload's own worker-3 (thread 816)".
 */
const char *say_neighbour(const struct report *report, const struct actor *actor);

/* "worker-2 (pid 812)" or "The workload", to begin a sentence. */
const char *say_subject(const struct thread_group *thread);

/* "74%" or "12-40%", of @whole. */
const char *say_of(struct span ns, struct span whole);

static inline const char *say_of_running(const struct thread_group *thread, struct span ns)
{
	return say_of(ns, thread->sums.ns[FIGURE_RAN]);
}

/*
 * "gzip (pid 901) 74%, interrupt eth0-rx-3 17%": the largest of a mask of kinds, or NULL. The
 * shares are of the thread's waiting for that state, and else of its running time.
 */
const char *say_parts(const struct report *report, const struct thread_group *thread,
		      enum thread_state state, unsigned int kinds);

/* "0.2 ms", "103 ms" or "1.25 s" */
const char *say_length(double ns);

/* "03:10:07.412" */
const char *say_stall_time(const struct stall *stall);

/* "logship (pid 901, SCHED_FIFO 60) had its CPU", or NULL if @actor tells nothing. */
const char *say_stall_cause(const struct report *report, const struct actor *actor);

/* "redis-server (pid 812) stalled 4 times, for up to 103 ms, at 03:10:07.412: ... had its CPU" */
const char *say_stalled(const struct report *report, const struct thread_group *thread);

#endif
