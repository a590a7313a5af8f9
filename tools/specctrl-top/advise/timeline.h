/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds a run's episodes. Each step is judged alone, and so is the minute that ends with it. The
 * minutes decide whether something counts, and the steps say when it began and ended.
 */
#ifndef ADVISE_TIMELINE_H
#define ADVISE_TIMELINE_H

#include "advise/incidents.h"

struct pending_step;

struct timeline {
	struct history *history;
	struct pending_step *steps; /* those that a later minute may still take in */
	size_t nr_steps;
	struct judged_step last;
};

/* @report must last until the next call has returned. */
void timeline_add_step(struct timeline *timeline, const struct report *report);

/* @minute ends with the latest step. Unless it is @full, the run has not yet lasted for one. */
void timeline_add_minute(struct timeline *timeline, const struct report *minute, bool full);

/* Returns the history, for the caller to free. @sum is of the whole run. */
struct history *timeline_finish(struct timeline *timeline, const struct account *sum);

#endif
