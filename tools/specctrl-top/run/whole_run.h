/* SPDX-License-Identifier: GPL-2.0-only */
/* One report on all the intervals of a run, with the history of how it went. */
#ifndef RUN_WHOLE_RUN_H
#define RUN_WHOLE_RUN_H

#include "model/history.h"

struct whole_run;

/* The run starts at @first, which is @offset_ns into its recording. */
struct whole_run *whole_run_new(const struct scope *scope, const struct sample *first,
				double offset_ns);
void whole_run_add(struct whole_run *run, const struct account *interval);

/* The same, but it takes over @interval, which saves a copy. */
void whole_run_take(struct whole_run *run, struct account *interval);

/* No minute spans a gap. */
void whole_run_skip(struct whole_run *run, const struct gap *gap);

/*
 * Taking an interval has two halves, which two threads may share. The first joins short intervals,
 * and returns whether they have made a @step; a NULL @interval ends one early, as before a gap. The
 * second takes over that step's @account, or a gap.
 */
bool whole_run_sum(struct whole_run *run, struct account *interval, struct account *step);
void whole_run_judge(struct whole_run *run, struct account *account);
void whole_run_judge_gap(struct whole_run *run, const struct gap *gap);

/* Returns the history so far, for a recording to say what only it knows. */
struct history *whole_run_history(struct whole_run *run);

/*
 * Frees @run, which must have had an interval. With @by_minute it is affected if any minute of it
 * is, and otherwise only if the whole is.
 */
struct report *whole_run_report(struct whole_run *run, bool by_minute);

#endif
