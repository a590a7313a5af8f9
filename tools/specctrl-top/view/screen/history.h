/* SPDX-License-Identifier: GPL-2.0-only */
/* Each CPU's exposure and sharing over the latest intervals, and their graphs. */
#ifndef VIEW_SCREEN_HISTORY_H
#define VIEW_SCREEN_HISTORY_H

#include "view/screen/pen.h"

#define HISTORY_LENGTH 256

/* How high a column reaches: bounds in percent, which is finer than a graph can show. */
struct reach {
	bool online;
	uint8_t least, most;
};

/* An interval is kept by its number, so that a replay may visit them in any order. */
struct history {
	struct history_entry {
		long number;
		int nr_cpus;
		struct reach (*cpus)[2]; /* exposed, and shared */
	} moments[HISTORY_LENGTH];
};

void history_add(struct history *history, const struct account *account, long number);
void history_free(struct history *history);

/* One column an interval, with @number at the right. It leaves the pen below the graph. */
void history_draw(const struct history *history, struct pen *pen, int cpu, bool shared, long number,
		  int height);

#endif
