/* SPDX-License-Identifier: GPL-2.0-only */
/* The stalls of the latest intervals: the list of the longest, and which of those is selected. */
#ifndef VIEW_SCREEN_STALL_LOG_H
#define VIEW_SCREEN_STALL_LOG_H

#include "model/report.h"

/* A stall stays for so many intervals: long enough to look at, but not to hide all later ones. */
#define STALL_LOG_LENGTH 300

/* Each table here has only stalls, and their actors. */
struct stall_log {
	/* An interval is kept by its number, so that a replay may visit them in any order. */
	struct logged_interval {
		long number;
		double seconds;
		struct thread_table table;
	} intervals[STALL_LOG_LENGTH];

	struct thread_table listed;
	double seconds; /* that the list covers */
	int selected;
	bool has_chosen; /* until then, the selection stays on the first */
};

void stall_log_add(struct stall_log *log, const struct account *account, long number);
void stall_log_free(struct stall_log *log);

/*
 * Lists the stalls of the intervals up to @number, which is that of @report. One that the user has
 * chosen stays in the list, and selected, however old it grows.
 */
void stall_log_list(struct stall_log *log, const struct report *report, long number);

/* Moves the selection, as far as the list goes. */
void stall_log_move(struct stall_log *log, int by);
void stall_log_forget_choice(struct stall_log *log);

/* Returns NULL if the list is empty. */
const struct stall *stall_log_selected(const struct stall_log *log);

#endif
