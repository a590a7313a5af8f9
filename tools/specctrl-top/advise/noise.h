/* SPDX-License-Identifier: GPL-2.0-only */
/* When a thread, a group of them or a whole workload has suffered enough to be called noisy. */
#ifndef ADVISE_NOISE_H
#define ADVISE_NOISE_H

#include "model/report.h"

/* Whether @ns is surely that @part of @whole, or more. */
enum answer reaches(struct span ns, double part, struct span whole);

/*
 * Whether a busy thread, or the whole workload, had enough of a figure to make it noisy:
 * FIGURE_SHARED, FIGURE_WAITED, FIGURE_INTERRUPTED or FIGURE_LONGEST_STALL.
 */
enum answer thread_is_contended(const struct report *report, const struct thread_group *thread,
				enum figure figure);

/* Whether it had enough of any of those, on the whole or in some second of a run. */
enum answer thread_is_noisy(const struct report *report, const struct thread_group *thread);

/* The same, by the report's sums alone. */
enum answer is_noisy_on_the_whole(const struct report *report, const struct thread_group *thread);

/* The least of the report's time that went to a thread's stalls. */
double lost_to_stalls_ns(const struct report *report, const struct thread_group *thread);

#endif
