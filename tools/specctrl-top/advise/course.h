/* SPDX-License-Identifier: GPL-2.0-only */
/* Works out when each finding began and ended, and whether it goes on or comes back. */
#ifndef ADVISE_COURSE_H
#define ADVISE_COURSE_H

#include "model/history.h"

/* Follows each CPU's exposure through @step, with which @history now ends. */
void course_add_step(struct history *history, const struct report *step, struct moment from);

/* It joins the last episode, if that ended only a pause before. */
void course_add_episode(struct course *course, struct moment from, struct moment to);

/* It needs the finding's CPUs, its verdict and whether it is over. */
struct course course_of(const struct report *report, const struct finding *finding);

/* The same where no finding tells of the harm. Sharing and waiting are VERDICT_CLEAR. */
struct course course_of_episodes(const struct report *report, enum verdict verdict);

/* Whether what its neighbours did to a thread had stopped by the end, and does not recur. */
bool harm_has_stopped(const struct report *report, const struct actor *victim);

#endif
